//! Reloads the registry when its files change.
//!
//! Folders are watched, not files, because saving often replaces the file. An event only prompts a
//! look: what counts is whether the files' text differs from what was last loaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use crate::registry::Report;
use crate::service::{ReloadOrder, Service, release_memory};

/// A save is several events; this long after the first, it is usually over.
const SETTLE: Duration = Duration::from_millis(10);
/// How long the files may be unfit to read before that is reported.
const PATIENCE: Duration = Duration::from_millis(200);
/// For file systems that raise no events, for what the LLM tier has learned, and for MCP servers.
const POLL: Duration = Duration::from_secs(1);
/// Learning may keep the compiler busy for one part in this many.
const LEARNING_REST: u32 = 4;

pub struct Watch {
    service: Arc<Service>,
    /// None if the system has no watches left, in which case polling must do.
    watcher: Option<RecommendedWatcher>,
    events: mpsc::UnboundedReceiver<Event>,
    orders: mpsc::UnboundedReceiver<ReloadOrder>,
    /// The registry's files, by their own paths and by their links' targets.
    files: BTreeSet<PathBuf>,
    /// Files that have been written to and not yet closed.
    writing: BTreeSet<PathBuf>,
    /// A file has been written in place since the latest compile began.
    was_rewritten: bool,
    /// The latest rename was of one of those.
    moving: bool,
    /// The files must be compiled even if they look unchanged.
    is_behind: bool,
    next_lesson: Instant,
    /// When the latest compile ended, until its memory has been given back.
    compiled_at: Option<Instant>,
}

impl Watch {
    pub fn start(service: Arc<Service>) -> Self {
        let ((sender, events), (reloader, orders)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        _ = service.reloader.set(reloader);
        let forward = move |event: notify::Result<Event>| _ = event.map(|event| sender.send(event));
        // Opens are left out, or reading the registry would prompt another look.
        let watcher = RecommendedWatcher::new(
            forward,
            Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE),
        );
        let watcher = watcher
            .inspect_err(|error| tracing::warn!("cannot watch files, so they are polled each second: {error}"))
            .ok();
        let (files, writing) = (BTreeSet::new(), BTreeSet::new());
        let mut watch = Self {
            service,
            watcher,
            events,
            orders,
            files,
            writing,
            was_rewritten: false,
            moving: false,
            is_behind: false,
            next_lesson: Instant::now(),
            compiled_at: None,
        };
        watch.follow_files();
        watch
    }

    pub async fn run(mut self) {
        let (mut due, mut stuck_since) = (Instant::now(), None);
        let mut waiting = Vec::new();
        loop {
            tokio::select! {
                biased;
                () = sleep_until(due) => {}
                Some(order) = self.orders.recv() => {
                    waiting.push(order);
                    (due, self.is_behind) = (due.min(Instant::now() + SETTLE), true);
                    continue;
                }
                Some(event) = self.events.recv() => {
                    due = if self.note(&event) { due.min(Instant::now() + SETTLE) } else { due };
                    continue;
                }
            }
            self.catch_up();
            self.follow_files();
            let mut outcome = if self.held_file().is_none() { self.refresh().await } else { None };
            if outcome.is_some() {
                stuck_since = None;
            } else if stuck_since.get_or_insert_with(Instant::now).elapsed() >= PATIENCE {
                outcome = Some(self.report_behind());
            }
            let can_catch_up = outcome.is_none() || self.is_behind && self.held_file().is_none();
            due = Instant::now() + if can_catch_up { SETTLE } else { POLL };
            if let Some(outcome) = outcome {
                waiting.drain(..).for_each(|order: ReloadOrder| _ = order.send(outcome.clone()));
            }
            due = if self.catch_up() { Instant::now() + SETTLE } else { due };
        }
    }

    /// Compiles the files if they have changed. None if a writer came while they were being read.
    async fn refresh(&mut self) -> Option<Result<(), String>> {
        let has_news = Instant::now() >= self.next_lesson && self.service.loader.has_news();
        if !self.is_behind && !has_news && !self.service.loader.has_changed() {
            // Not sooner, because a run of edits would only fault it in again.
            if self.compiled_at.take_if(|then| then.elapsed() >= POLL).is_some() {
                rayon::spawn(release_memory);
            }
            return Some(Ok(()));
        }
        let (started, service) = (Instant::now(), Arc::clone(&self.service));
        self.was_rewritten = false;
        // The event of a write that raced with the read needs a moment to arrive.
        let soon_after = async {
            sleep(SETTLE).await;
            self.settled_fingerprint()
        };
        let (compiled, soon_after) = tokio::join!(service.compile(), soon_after);
        self.compiled_at = Some(Instant::now());
        self.next_lesson = Instant::now() + LEARNING_REST * started.elapsed();
        let (read, now) = (Some(self.service.loader.fingerprint()), self.settled_fingerprint());
        self.is_behind = read != now;
        // What was read whole is installed even if it is no longer the latest, or a run of saves would install nothing.
        let was_whole = read == soon_after || read == now || !self.was_rewritten;
        was_whole.then(|| self.service.install(compiled))
    }

    /// The files' fingerprint, unless one is being written.
    fn settled_fingerprint(&mut self) -> Option<u64> {
        self.catch_up();
        self.follow_files();
        self.held_file().is_none().then(|| self.service.loader.sources().fingerprint())
    }

    /// Says why the files on disk are not those that serve.
    fn report_behind(&mut self) -> Result<(), String> {
        let message = match self.held_file() {
            Some(path) => format!("{} is still open for writing; it is loaded once it is closed", path.display()),
            None => "the registry is rewritten faster than it can be read; it is loaded once that pauses".into(),
        };
        self.is_behind = true;
        if self.service.stats.reload_error().as_ref() == Some(&message) {
            Err(message)
        } else {
            self.service.install(Err(Report::unreadable(message)))
        }
    }

    fn held_file(&self) -> Option<PathBuf> {
        self.files.intersection(&self.writing).next().cloned()
    }

    /// Takes in the events that have queued up, and says whether any is worth a look.
    fn catch_up(&mut self) -> bool {
        let mut worth_a_look = false;
        while let Ok(event) = self.events.try_recv() {
            worth_a_look |= self.note(&event);
        }
        worth_a_look
    }

    fn note(&mut self, event: &Event) -> bool {
        let Some(path) = event.paths.first().filter(|_| !event.need_rescan()) else {
            self.writing.clear();
            return true;
        };
        self.was_rewritten |= match event.kind {
            EventKind::Modify(ModifyKind::Data(_)) => self.may_matter(path),
            // An editor may move the old file away before it writes the new one.
            EventKind::Remove(_) | EventKind::Create(_) => self.files.contains(path),
            _ => false,
        };
        match event.kind {
            // Only Linux tells when a writer has finished.
            EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                _ = self.writing.insert(path.clone())
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => {
                return self.writing.remove(path) && self.may_matter(path);
            }
            EventKind::Remove(_) | EventKind::Create(_) => _ = self.writing.remove(path),
            EventKind::Modify(ModifyKind::Name(RenameMode::From)) => self.moving = self.writing.remove(path),
            EventKind::Modify(ModifyKind::Name(RenameMode::To)) if std::mem::take(&mut self.moving) => {
                _ = self.writing.insert(path.clone())
            }
            EventKind::Modify(ModifyKind::Name(RenameMode::To)) => _ = self.writing.remove(path),
            EventKind::Access(_) => return false,
            _ => {}
        }
        !matches!(event.kind, EventKind::Modify(ModifyKind::Data(_))) || self.may_matter(path)
    }

    /// A log that grows beside the registry does not.
    fn may_matter(&self, path: &Path) -> bool {
        self.files.contains(path) || path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
    }

    /// Watches the folders of today's files, and those in which an `include` could find more.
    fn follow_files(&mut self) {
        let sources = self.service.loader.sources();
        let beside =
            |path: &Path| Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
        self.files =
            sources.paths().iter().flat_map(|path| [beside(path), path.canonicalize().ok()]).flatten().collect();
        let mut folders: BTreeSet<_> = self.files.iter().filter_map(|file| file.parent()).map(PathBuf::from).collect();
        folders.extend(sources.folders().iter().filter_map(|folder| folder.canonicalize().ok()));
        let Some(watcher) = &mut self.watcher else { return };
        let watched: BTreeSet<_> =
            watcher.watched_paths().unwrap_or_default().into_iter().map(|watched| watched.path).collect();
        watched.difference(&folders).for_each(|folder| _ = watcher.unwatch(folder));
        for folder in folders.difference(&watched) {
            watcher
                .watch(folder, RecursiveMode::NonRecursive)
                .unwrap_or_else(|error| tracing::debug!("cannot watch {}: {error}", folder.display()));
        }
    }
}
