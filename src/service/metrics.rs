//! The counters in Prometheus's format.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, NoLabelSet, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use super::Service;
use super::stats::{ProxiedTool, ROWS};

impl Service {
    pub fn metrics(self: &Arc<Self>) -> String {
        let (mut registry, mut page) = (Registry::with_prefix("intentd"), String::new());
        registry.register_collector(Box::new(Scrape(Arc::clone(self))));
        text::encode(&mut page, &registry).expect("a String takes any write");
        page
    }
}

struct Scrape(Arc<Service>);

impl fmt::Debug for Scrape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Scrape")
    }
}

impl Collector for Scrape {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let (router, stats) = (self.0.router(), &self.0.stats);
        let summary = stats.summary(&router, &self.0.llm.usage, self.0.ledger.accounts());
        let mut counter = |name: &str, help: &str, label: &str, rows: &mut dyn Iterator<Item = (&str, u64)>| {
            let mut metric = encoder.encode_descriptor(name, help, None, MetricType::Counter)?;
            for (value, count) in rows {
                metric.encode_family(&[(label, value)])?.encode_counter::<NoLabelSet, _, u64>(&count, None)?;
            }
            Ok(())
        };
        let (llm, reloads) = (&summary.llm, &summary.reloads);
        let counts = summary.tiers.iter().map(|(_, tier)| tier.count).chain([summary.incomplete, summary.unanswered]);
        counter("sentences", "Sentences, by the tier that answered", "tier", &mut ROWS.into_iter().zip(counts))?;
        let called = router
            .catalog
            .tools
            .iter()
            .map(|tool| (&*tool.name, tool.calls.load(Relaxed)))
            .filter(|(_, count)| *count > 0);
        counter("calls", "Complete calls, by tool", "tool", &mut { called })?;
        counter(
            "reloads",
            "Reloads",
            "result",
            &mut [("succeeded", reloads.succeeded), ("failed", reloads.failed)].into_iter(),
        )?;
        let events = [
            ("request", llm.requests),
            ("failure", llm.failures),
            ("cache_hit", llm.cache_hits),
            ("avoided", llm.calls_avoided),
        ];
        counter("llm_events", "What the LLM tier did and was spared", "event", &mut events.into_iter())?;
        counter(
            "llm_tokens",
            "Tokens",
            "direction",
            &mut [("input", llm.input_tokens), ("output", llm.output_tokens)].into_iter(),
        )?;

        let proxied = [
            ("forwarded", summary.proxy.forwarded),
            ("would_answer", summary.proxy.would_answer),
            ("agreed", summary.proxy.agreed),
        ];
        counter("completions", "Chat completions passed on to the model", "event", &mut proxied.into_iter())?;

        let (proxy, saved) =
            (&summary.proxy, [("calls", summary.proxy.calls_saved), ("tokens", summary.proxy.tokens_saved)]);
        counter("proxy_saved", "What the proxy has spared the model", "unit", &mut saved.into_iter())?;
        type Count = fn(&ProxiedTool) -> u64;
        let by_tool: [(&str, &str, Count); 4] = [
            ("proxy_answered", "Calls that the proxy made", |tool| tool.answered),
            ("proxy_forwarded", "Calls that the model made", |tool| tool.forwarded),
            ("proxy_compared", "Sure sentences that the model got too", |tool| tool.compared),
            ("proxy_agreed", "Those that it answered alike", |tool| tool.agreed),
        ];
        for (name, help, count) in by_tool {
            counter(name, help, "tool", &mut proxy.tools.iter().map(|tool| (&*tool.tool, count(tool))))?;
        }
        let mut live =
            encoder.encode_descriptor("proxy_live", "1 while the proxy answers for a tool", None, MetricType::Gauge)?;
        for tool in &proxy.tools {
            live.encode_family(&[("tool", &*tool.tool)])?.encode_gauge(&i64::from(tool.live))?;
        }
        let stale = i64::from(reloads.error.is_some());
        encoder
            .encode_descriptor("registry_stale", "1 while the latest reload has failed", None, MetricType::Gauge)?
            .encode_gauge(&stale)?;
        let mut histogram =
            encoder.encode_descriptor("route_seconds", "Time to decide", None, MetricType::Histogram)?;
        for (row, name) in ROWS.iter().enumerate() {
            // One bucket for each factor of four is plenty for a dashboard.
            let (fine, seconds) = stats.latencies(row);
            let mut buckets: Vec<_> = fine[..40]
                .chunks(40)
                .chain(fine[40..].chunks(8))
                .map(|run| (run[run.len() - 1].0, run.iter().map(|bucket| bucket.1).sum()))
                .collect();
            buckets.push((f64::INFINITY, 0));
            let count = buckets.iter().map(|bucket| bucket.1).sum();
            histogram
                .encode_family(&[("tier", *name)])?
                .encode_histogram::<NoLabelSet>(seconds, count, &buckets, None)?;
        }
        Ok(())
    }
}
