//! Reads a registry's files and joins them into one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::spec::{IncludedSpec, RegistrySpec};
use super::{At, Node, Place, Problem, Problems, Report, decode};
use crate::files::{LARGEST_FILE, Source};
use crate::text::{hash_pair, hash_text};

const FORMAT_VERSION: u32 = 1;

/// Where a registry comes from: enough to tell whether it has changed without parsing it.
#[derive(Clone, Debug)]
pub struct Sources {
    pub root: PathBuf,
    /// The `include` patterns, as last read.
    pub patterns: Vec<String>,
    /// Those of `learn_from`.
    pub logs: Vec<String>,
}

impl Sources {
    /// What paths in the registry are relative to.
    pub fn folder(&self) -> &Path {
        self.root.parent().unwrap_or(Path::new(""))
    }

    fn glob(&self, pattern: &Path) -> Result<Vec<PathBuf>> {
        let folder = glob::Pattern::escape(&self.folder().to_string_lossy());
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let paths = glob::glob_with(&Path::new(&folder).join(pattern).to_string_lossy(), options)?;
        Ok(paths.collect::<Result<_, _>>()?)
    }

    /// The folders on the way to any file that an `include` could name.
    pub fn folders(&self) -> Vec<PathBuf> {
        let prefixes = self
            .patterns
            .iter()
            .flat_map(|pattern| Path::new(pattern).ancestors().skip(1))
            .filter(|prefix| prefix.file_name().is_some());
        prefixes.flat_map(|prefix| self.glob(prefix).unwrap_or_default()).filter(|path| path.is_dir()).collect()
    }

    /// The files that `pattern` names now. Hidden ones, such as editors' lock files, do not count.
    fn matches(&self, pattern: &str) -> Result<Vec<PathBuf>> {
        let paths = self.glob(Path::new(pattern))?;
        let root = self.root.canonicalize().ok();
        Ok(paths.into_iter().filter(|path| path.is_file() && path.canonicalize().ok() != root).collect())
    }

    /// The same, where a name without a wildcard must be there.
    pub fn require(&self, pattern: &str) -> Result<Vec<PathBuf>> {
        let paths = self.matches(pattern)?;
        ensure!(!paths.is_empty() || pattern.contains(['*', '?', '[']), "there is no such file");
        Ok(paths)
    }

    /// The root, then the included files, each once.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.root.clone()];
        for path in self.patterns.iter().flat_map(|pattern| self.matches(pattern).unwrap_or_default()) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// Changes whenever a log does. They are too large to read each time.
    pub fn stamp_of_logs(&self) -> u64 {
        let stamp = |path: PathBuf| {
            let state = path.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()));
            hash_text(&format!("{path:?} {:?}", state.ok()))
        };
        self.logs.iter().flat_map(|pattern| self.matches(pattern).unwrap_or_default()).map(stamp).fold(0, hash_pair)
    }

    /// The [`Registry::fingerprint`] that reading the files now would give.
    pub fn fingerprint(&self) -> u64 {
        self.paths()
            .iter()
            .map(|path| Source::read(path).map_or(0, |source| hash_text(&source.text)))
            .fold(0, hash_pair)
    }
}

/// A registry as written, with its includes, and what is wrong with it so far.
#[derive(Debug)]
pub struct Registry {
    pub spec: RegistrySpec,
    pub sources: Sources,
    pub files: Vec<Source>,
    pub problems: Problems,
    /// A hash of what MCP servers have added.
    pub brought_in: u64,
    /// The proxy's own log, if it is to be learned from.
    pub traffic: Option<PathBuf>,
}

impl Registry {
    pub fn read(path: &Path) -> Result<Self, Report> {
        Ok(Self::parse(Source::read(path).map_err(|error| Report::unreadable(format!("{error:#}")))?))
    }

    pub fn parse(root: Source) -> Self {
        let mut problems = Problems::default();
        let spec: RegistrySpec = parse_file(&root, 0, &mut problems);
        if spec.tools.is_none()
            && spec.include.is_empty()
            && spec.mcp_servers.0.is_empty()
            && problems.first_error().is_none()
        {
            problems.add(
                Problem::error(Place::default(), "the registry has no `tools`")
                    .help("add `tools:` with a `- name: …` under it"),
            );
        }
        let [patterns, logs] =
            [&spec.include, &spec.learn_from].map(|texts| texts.iter().map(|text| text.value.clone()).collect());
        let mut registry = Self {
            sources: Sources { root: root.path.clone(), patterns, logs },
            spec,
            files: vec![root],
            problems,
            brought_in: 0,
            traffic: None,
        };
        registry.check_version(registry.spec.version.clone());
        for pattern in registry.spec.include.clone() {
            if let Err(cause) = registry.include(&pattern) {
                let help = "paths are relative to the registry's folder; a pattern with * may match nothing";
                registry
                    .problems
                    .add(Problem::error(pattern.place, format!("cannot include `{}`: {cause:#}", *pattern)).help(help));
            }
        }
        registry
    }

    /// A hash of every file's text.
    pub fn fingerprint(&self) -> u64 {
        self.files.iter().map(|source| hash_text(&source.text)).fold(0, hash_pair)
    }

    fn include(&mut self, pattern: &str) -> Result<()> {
        for path in self.sources.require(pattern)? {
            if self.files.iter().any(|source| source.path == path) {
                continue;
            }
            let (source, file) = (Source::read(&path)?, self.files.len().try_into().context("too many files")?);
            let size = source.text.len() + self.files.iter().map(|source| source.text.len()).sum::<usize>();
            ensure!(size <= LARGEST_FILE, "together the registry's files are larger than the limit of 64 MiB");
            let included: IncludedSpec = parse_file(&source, file, &mut self.problems);
            self.files.push(source);
            self.check_version(included.version);
            self.spec.tools.get_or_insert_default().extend(included.tools);
            self.spec.lists.0.extend(included.lists.0);
            self.spec.rules.0.extend(included.rules.0);
            self.spec.skip_words.extend(included.skip_words);
            self.spec.out_of_scope.extend(included.out_of_scope);
        }
        Ok(())
    }

    fn check_version(&mut self, version: Option<At<u32>>) {
        if let Some(version) = version.filter(|version| version.value != FORMAT_VERSION) {
            let problem = Problem::error(
                version.place,
                format!("this intentd reads version {FORMAT_VERSION}, not {}", version.value),
            );
            self.problems.add(problem.help("write `version: 1`, or upgrade intentd"));
        }
    }
}

/// Any other YAML file, or its first problem with the line.
pub fn read_yaml<T: serde::de::DeserializeOwned + Default>(source: &Source) -> Result<T> {
    let mut problems = Problems::default();
    let value =
        problems.accept(Node::from_yaml(&source.text, 0)).map(|node| decode(&node, &mut problems)).unwrap_or_default();
    problems.first_error().map_or(Ok(value), |problem| {
        Err(anyhow!("line {}: {}", source.line_of(problem.place.offset()), problem.message))
    })
}

fn parse_file<T: serde::de::DeserializeOwned + Default>(source: &Source, file: u16, problems: &mut Problems) -> T {
    if source.text.trim().is_empty() {
        problems.add(
            Problem::error(Place::new(file, 0, 0), "the file is empty")
                .help("write `tools: []` for a file with no tools"),
        );
        return T::default();
    }
    problems.accept(Node::from_yaml(&source.text, file)).map_or_else(T::default, |node| decode(&node, problems))
}
