//! Counters. Each thread has its own, so that counting shares no cache line.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::proxy::Accounts;
use crate::api::{Reply, Status};
use crate::router::Router;
use crate::tiers::Tier;
use crate::tiers::llm::Usage;

const SHARDS: usize = 8;
/// Latency buckets: four for each doubling of nanoseconds.
const BUCKETS: usize = 4 * 40;
/// The three tiers, then these.
pub const ROWS: [&str; 5] = ["regex", "fuzzy", "llm", "incomplete", "unanswered"];
const INCOMPLETE: usize = 3;
const UNANSWERED: usize = 4;

#[repr(align(128))]
struct Shard {
    latencies: [[AtomicU64; BUCKETS]; ROWS.len()],
    nanoseconds: [AtomicU64; ROWS.len()],
}

pub struct Stats {
    shards: Vec<Shard>,
    started: Instant,
    errors: AtomicU64,
    llm_failures: AtomicU64,
    second_looks: AtomicU64,
    reloads: Mutex<Reloads>,
}

/// What the proxy passed on, and what it saved.
#[derive(Debug, Serialize, Deserialize)]
pub struct Proxy {
    pub forwarded: u64,
    /// Of those, how many it was sure of, in shadow mode or as a recheck, and how many the model answered alike.
    pub would_answer: u64,
    pub agreed: u64,
    pub calls_saved: u64,
    pub tokens_saved: u64,
    pub tools: Vec<ProxiedTool>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProxiedTool {
    pub tool: String,
    /// Its calls by intentd and by the model, and intentd's share of them.
    pub answered: u64,
    pub forwarded: u64,
    pub share_answered: f64,
    pub compared: u64,
    pub agreed: u64,
    pub agreement: Option<f64>,
    /// Whether the proxy answers for it now.
    pub live: bool,
}

impl Proxy {
    fn new(accounts: Accounts, router: &Router) -> Self {
        let (tokens_saved, is_shadow) = (accounts.tokens_saved(), router.llm.as_ref().is_some_and(|llm| llm.shadow));
        let tools = accounts.tools.into_iter().filter_map(|(tool, record)| {
            let is_taught = router.may_answer(router.catalog.find(&tool)?) || record.answered > 0;
            Some(ProxiedTool {
                tool,
                answered: record.answered,
                forwarded: record.forwarded,
                share_answered: record.answered as f64 / (record.answered + record.forwarded).max(1) as f64,
                compared: record.compared,
                agreed: record.agreed,
                agreement: (record.compared > 0).then(|| record.agreed as f64 / record.compared as f64),
                live: is_taught && !record.is_handed_back && !is_shadow,
            })
        });
        let Accounts { forwarded, compared: would_answer, agreed, answered: calls_saved, .. } = accounts;
        Self { forwarded, would_answer, agreed, calls_saved, tokens_saved, tools: tools.collect() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reloads {
    pub succeeded: u64,
    pub failed: u64,
    /// Why the registry on disk is not the one that serves.
    pub error: Option<String>,
}

/// The fields of the `stats` reply.
#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub uptime_s: u64,
    pub tools: usize,
    /// Sentences routed.
    pub total: u64,
    pub tiers: PerTier<TierSummary>,
    pub incomplete: u64,
    pub unanswered: u64,
    /// Requests refused as malformed.
    pub errors: u64,
    /// Sentences that reached the encoder.
    pub encoded: u64,
    pub llm: LlmSummary,
    pub proxy: Proxy,
    pub reloads: Reloads,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PerTier<T> {
    pub regex: T,
    pub fuzzy: T,
    pub llm: T,
}

impl<T> PerTier<T> {
    pub fn from_fn(mut of: impl FnMut(Tier) -> T) -> Self {
        Self { regex: of(Tier::Regex), fuzzy: of(Tier::Fuzzy), llm: of(Tier::Llm) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tier, &T)> {
        Tier::ALL.into_iter().zip([&self.regex, &self.fuzzy, &self.llm])
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TierSummary {
    pub count: u64,
    pub hit_rate: f64,
    pub median_us: Option<f64>,
    pub p99_us: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LlmSummary {
    /// HTTP requests sent, retries included.
    pub requests: u64,
    /// Sentences for which the tier broke down, as opposed to finding no tool.
    pub failures: u64,
    pub cache_hits: u64,
    /// Sentences that the first two tiers or the cache answered.
    pub calls_avoided: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Default for Stats {
    fn default() -> Self {
        let shard = |_| Shard {
            latencies: std::array::from_fn(|_| std::array::from_fn(|_| AtomicU64::new(0))),
            nanoseconds: Default::default(),
        };
        Self {
            shards: (0..SHARDS).map(shard).collect(),
            started: Instant::now(),
            errors: 0.into(),
            llm_failures: 0.into(),
            second_looks: 0.into(),
            reloads: Mutex::default(),
        }
    }
}

impl Stats {
    pub fn count(&self, reply: &Reply, router: &Router, took: Duration) {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static SHARD: usize = THREADS.fetch_add(1, Relaxed) % SHARDS);
        let row = match (reply.status, reply.tier) {
            (Status::NeedsArgs | Status::Ambiguous, _) => INCOMPLETE,
            (_, Some(tier)) => tier as usize,
            (_, None) => UNANSWERED,
        };
        let called = reply.calls.iter().filter(|_| row < INCOMPLETE).filter_map(|call| router.catalog.find(&call.tool));
        called.for_each(|tool| _ = router.catalog[tool].calls.fetch_add(1, Relaxed));
        let (shard, nanoseconds) = (&self.shards[SHARD.with(|shard| *shard)], (took.as_nanos() as u64).max(4));
        let doublings = nanoseconds.ilog2() as usize;
        let bucket = 4 * doublings + (nanoseconds >> (doublings - 2) & 3) as usize;
        shard.latencies[row][bucket.min(BUCKETS - 1)].fetch_add(1, Relaxed);
        shard.nanoseconds[row].fetch_add(nanoseconds, Relaxed);
    }

    pub fn count_error(&self) {
        self.errors.fetch_add(1, Relaxed);
    }

    pub fn count_second_look(&self, taken: bool) {
        self.second_looks.fetch_add(taken.into(), Relaxed);
    }

    pub fn count_llm_failure(&self) {
        self.llm_failures.fetch_add(1, Relaxed);
    }

    pub fn count_reload(&self, error: Option<String>) {
        let mut reloads = self.reloads.lock();
        *if error.is_some() { &mut reloads.failed } else { &mut reloads.succeeded } += 1;
        reloads.error = error;
    }

    pub fn reload_error(&self) -> Option<String> {
        self.reloads.lock().error.clone()
    }

    /// For one of the [`ROWS`]: each bucket's upper edge in seconds and its count, and the total seconds.
    pub fn latencies(&self, row: usize) -> (Vec<(f64, u64)>, f64) {
        let edge = |bucket: usize| (5 + bucket % 4) as f64 * 2_f64.powi(bucket as i32 / 4 - 2) / 1e9;
        let count = |bucket: usize| self.shards.iter().map(|shard| shard.latencies[row][bucket].load(Relaxed)).sum();
        let total: u64 = self.shards.iter().map(|shard| shard.nanoseconds[row].load(Relaxed)).sum();
        ((0..BUCKETS).map(|bucket| (edge(bucket), count(bucket))).collect(), total as f64 / 1e9)
    }

    pub fn summary(&self, router: &Router, usage: &Usage, accounts: Accounts) -> Summary {
        let rows: Vec<_> = (0..ROWS.len()).map(|row| self.latencies(row).0).collect();
        let counts: Vec<u64> = rows.iter().map(|row| row.iter().map(|(_, count)| count).sum()).collect();
        let total: u64 = counts.iter().sum();
        let tier = |tier: Tier| {
            let count = counts[tier as usize];
            let quantile = |share: f64| {
                let mut below = 0;
                let reaches = |(_, more): &&(f64, u64)| {
                    below += more;
                    below > 0 && below as f64 >= share * count as f64
                };
                rows[tier as usize].iter().find(reaches).map(|(edge, _)| (edge * 1e7).round() / 10.0)
            };
            TierSummary {
                count,
                hit_rate: count as f64 / total.max(1) as f64,
                median_us: quantile(0.5),
                p99_us: quantile(0.99),
            }
        };
        let cache_hits = usage.cache_hits.load(Relaxed);
        Summary {
            uptime_s: self.started.elapsed().as_secs(),
            tools: router.catalog.tools.len(),
            total,
            tiers: PerTier::from_fn(tier),
            incomplete: counts[INCOMPLETE],
            unanswered: counts[UNANSWERED],
            errors: self.errors.load(Relaxed),
            encoded: self.second_looks.load(Relaxed),
            llm: LlmSummary {
                requests: usage.requests.load(Relaxed),
                failures: self.llm_failures.load(Relaxed),
                cache_hits,
                calls_avoided: counts[Tier::Regex as usize] + counts[Tier::Fuzzy as usize] + cache_hits,
                input_tokens: usage.input_tokens.load(Relaxed),
                output_tokens: usage.output_tokens.load(Relaxed),
            },
            proxy: Proxy::new(accounts, router),
            reloads: self.reloads.lock().clone(),
        }
    }
}
