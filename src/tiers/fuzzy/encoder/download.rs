//! Finds a model's folder, fetching it from the Hugging Face hub the first time.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};

pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
const SILENCE: Duration = Duration::from_secs(300);

pub fn cache_folder() -> Result<PathBuf> {
    let base =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base.context("there is no home folder; set XDG_CACHE_HOME")?.join("intentd"))
}

pub fn locate(name: &str, beside: &Path) -> Result<PathBuf> {
    if beside.join(name).is_dir() {
        return Ok(beside.join(name));
    }
    let is_part = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let is_hub_name = name
        .split_once('/')
        .is_some_and(|(owner, model)| is_part(owner) && is_part(model) && !beside.join(owner).exists());
    ensure!(is_hub_name, "there is no such folder");
    let folder = cache_folder()?.join("models").join(name);
    for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
        let hub = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        // Loading may happen inside a runtime or outside one, so the download has its own.
        let fetch =
            || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(fetch(&url, &folder, file));
        std::thread::scope(|scope| scope.spawn(fetch).join()).map_err(|_| anyhow!("the download failed"))??;
    }
    Ok(folder)
}

async fn fetch(url: &str, folder: &Path, file: &str) -> Result<()> {
    tracing::info!(url, "downloading");
    let client = reqwest::Client::builder().connect_timeout(Duration::from_secs(20)).read_timeout(SILENCE).build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?;
    let bar = ProgressBar::new(response.content_length().unwrap_or(0)).with_style(style).with_message(file.to_owned());
    std::fs::create_dir_all(folder)?;
    let partial = folder.join(format!("{file}.{}.partial", std::process::id()));
    let mut output = bar.wrap_write(std::fs::File::create(&partial)?);
    while let Some(chunk) = response.chunk().await.inspect_err(|_| _ = std::fs::remove_file(&partial))? {
        output.write_all(&chunk)?;
    }
    bar.finish_and_clear();
    Ok(std::fs::rename(partial, folder.join(file))?)
}
