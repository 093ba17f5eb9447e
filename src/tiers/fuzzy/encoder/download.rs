//! Finds a model's folder, fetching it from the Hugging Face hub the first time.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::{Client, Response, StatusCode};

use super::config::{CONFIG_FILE, Config, POOLING_FILE};

pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const WEIGHTS_FILE: &str = "model.safetensors";
const SILENCE: Duration = Duration::from_secs(300);

/// An environment variable, unless it is empty.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn user_cache() -> Result<PathBuf> {
    let base = variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    base.context("there is no home folder; set XDG_CACHE_HOME")
}

pub fn cache_folder() -> Result<PathBuf> {
    Ok(user_cache()?.join("intentd"))
}

/// Where Hugging Face's own tools keep their models and their token.
fn hub_home() -> Option<PathBuf> {
    variable("HF_HOME").map(PathBuf::from).or_else(|| Some(user_cache().ok()?.join("huggingface")))
}

/// The copy that those tools have fetched.
fn hub_copy(name: &str) -> Option<PathBuf> {
    let cache = variable("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(hub_home()?.join("hub")))?;
    let model = cache.join(format!("models--{}", name.replace('/', "--")));
    let commit = std::fs::read_to_string(model.join("refs/main")).ok()?;
    Some(model.join("snapshots").join(commit.trim()))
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

    let homes = variable("HF_HOME").map(|home| Path::new(&home).join("intentd")).into_iter().chain(cache_folder());
    let own: Vec<_> = homes.map(|home| home.join("models").join(name)).collect();
    let is_whole =
        |folder: &PathBuf| [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE].iter().all(|file| folder.join(file).exists());
    if let Some(folder) = own.iter().cloned().chain(hub_copy(name)).find(is_whole) {
        return Ok(folder);
    }
    let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
    ensure!(!variable("HF_HUB_OFFLINE").is_some_and(is_on), "it is not in the cache, and HF_HUB_OFFLINE is set");
    let folder = own.first().context("there is no home folder; set HF_HOME")?;
    // Loading may happen inside a runtime or outside one, so the download has its own.
    let fetch = || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(download(name, folder));
    std::thread::scope(|scope| scope.spawn(fetch).join()).map_err(|_| anyhow!("the download failed"))??;
    Ok(folder.clone())
}

/// The weights come last, and only if the small files describe a model that can be run.
async fn download(name: &str, folder: &Path) -> Result<()> {
    let client = Client::builder().connect_timeout(Duration::from_secs(20)).read_timeout(SILENCE).build()?;
    let hub = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
    let token = variable("HF_TOKEN").or_else(|| std::fs::read_to_string(hub_home()?.join("token")).ok());
    for file in [CONFIG_FILE, POOLING_FILE, TOKENIZER_FILE, WEIGHTS_FILE] {
        if file == TOKENIZER_FILE {
            Config::read(folder)?;
        }
        let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        tracing::info!(url, "downloading");
        let request = token.iter().fold(client.get(url), |request, token| request.bearer_auth(token.trim()));
        let response = request.send().await?;
        match response.status() {
            StatusCode::NOT_FOUND | StatusCode::FORBIDDEN if file == POOLING_FILE => {}
            StatusCode::NOT_FOUND => bail!("the hub has no {file} for it"),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                bail!("the hub has no such model, or wants an HF_TOKEN that may read it")
            }
            _ => save(response.error_for_status()?, &folder.join(file)).await?,
        }
    }
    Ok(())
}

async fn save(mut response: Response, path: &Path) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}")?;
    let bar = ProgressBar::new(response.content_length().unwrap_or(0)).with_style(style);
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let mut output = bar.wrap_write(std::fs::File::create(&partial)?);
    while let Some(chunk) = response.chunk().await.inspect_err(|_| _ = std::fs::remove_file(&partial))? {
        output.write_all(&chunk)?;
    }
    bar.finish_and_clear();
    Ok(std::fs::rename(partial, path)?)
}
