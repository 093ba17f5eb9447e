//! Runs a program. No shell is added, and no argument can become an option or a script.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt};

use super::runner::{LARGEST_OUTPUT, read_output};
use super::template::{Scene, Template, Use};
use super::warden::Warden;
use super::{Failure, FailureCode};
use crate::args::Signature;
use crate::args::as_text;
use crate::registry::spec::Text;
use crate::registry::{Problem, Problems};

/// What a child inherits besides what its tool names.
const BASIC_VARIABLES: [&str; 5] = ["PATH", "HOME", "LANG", "TZ", "TMPDIR"];
/// Programs that read an argument as code, without any version number.
const INTERPRETERS: [&str; 20] = [
    "sh",
    "bash",
    "dash",
    "zsh",
    "ksh",
    "ash",
    "fish",
    "csh",
    "pwsh",
    "python",
    "perl",
    "ruby",
    "node",
    "php",
    "lua",
    "awk",
    "gawk",
    "sed",
    "osascript",
    "su",
];
/// Programs that join all their arguments into a shell's script.
const JOINERS: [&str; 4] = ["ssh", "eval", "watch", "parallel"];
/// Programs whose next word is another program.
const LAUNCHERS: [&str; 8] = ["env", "sudo", "doas", "nohup", "nice", "exec", "xargs", "setsid"];
/// How long a process that the child left behind may hold its output open.
const LINGER: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct Command {
    words: Vec<Template>,
    pub variables: Vec<String>,
    folder: PathBuf,
}

impl Command {
    pub fn compile(
        written: &[Text],
        variables: &[Text],
        signature: &Signature,
        folder: &Path,
        problems: &mut Problems,
    ) -> Option<Self> {
        let words: Vec<_> = written
            .iter()
            .map(|word| problems.accept(Template::compile(word, word.place, Use::Data, signature)))
            .collect();
        let words: Vec<_> = words.into_iter().collect::<Option<_>>()?;
        if let Some(at) = (0..words.len()).find(|&at| words[at].is_open && is_code(&words, at)) {
            let problem =
                Problem::error(written[at].place, "an argument here would be run as a program or as a shell's script");
            problems.add(problem.help(r#"pass it as data: [sh, -c, 'echo "$1"', sh, '{{ name }}']"#));
        } else if words.len() == 1 && words[0].source.contains(' ') && !folder.join(&words[0].source).exists() {
            problems.add(
                Problem::error(written[0].place, "`command` is a list of words; no shell splits it")
                    .help("write [program, word, word]"),
            );
        }
        Some(Self {
            words,
            variables: variables.iter().map(|name| name.value.clone()).collect(),
            folder: folder.into(),
        })
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.words.iter()
    }

    fn arguments(&self, scene: Scene) -> Result<Vec<String>, Failure> {
        let (mut arguments, mut options_ended) = (Vec::<String>::new(), false);
        for (at, word) in self.words.iter().enumerate() {
            let values: Vec<_> = match word.evaluate(scene)? {
                Some(Value::Array(items)) => items,
                value => value.into_iter().collect(),
            };
            let follows_option =
                at > 0 && self.words[at - 1].source.starts_with('-') && !self.words[at - 1].source.contains('=');
            if values.is_empty() && follows_option && !options_ended && at + 1 < self.words.len() {
                return Err(FailureCode::BadArguments.because(
                    "an absent argument would leave its option to take the next word; write `--option={{ name }}`",
                ));
            }
            for value in values {
                let text = as_text(&value);
                // `--degrees -7.5` is a value; `kill -9` is an option.
                let is_value = value.is_number() && at > 0 && self.words[at - 1].source.starts_with('-');
                let is_option = word.is_open
                    && text.starts_with('-')
                    && !word.source.starts_with('-')
                    && !options_ended
                    && !is_value;
                if is_option || text.contains('\0') {
                    return Err(FailureCode::BadArguments.because(
                        "an argument that starts with `-` would be read as an option, and none may hold a NUL",
                    ));
                }
                arguments.push(text);
            }
            // What follows a shell's script is that script's data.
            options_ended |= word.source == "--"
                || at > 0 && is_script(&self.words, at) && program_name(&self.words[0].source).ends_with("sh");
        }
        Ok(arguments)
    }

    pub async fn run(&self, scene: Scene<'_>, timeout: Duration) -> Result<Value, Failure> {
        let arguments = self.arguments(scene)?;
        let mut command = bare_command(&arguments, &self.variables, &self.folder);
        command.process_group(0);
        let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child =
            spawned.map_err(|error| FailureCode::Fatal.because(format!("cannot start `{}`: {error}", arguments[0])))?;
        let warden = Warden::watch(&child, timeout);

        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let lingered = async {
            _ = child.wait().await;
            tokio::time::sleep(LINGER).await;
        };
        tokio::select! {
            biased;
            _ = async { tokio::join!(drain(stdout, &mut output), drain(stderr, &mut errors)) } => {}
            () = lingered => {}
        }
        let status = child.wait().await.map_err(|error| FailureCode::OutcomeUnknown.because(error))?;
        warden.dismiss();
        // The codes of sysexits.h.
        let code = match status.code() {
            Some(0) => return Ok(read_output(&output)),
            Some(64 | 65) => FailureCode::BadArguments,
            Some(69 | 75) => FailureCode::Transient,
            Some(77) => FailureCode::Denied,
            Some(_) => FailureCode::Fatal,
            None => FailureCode::OutcomeUnknown,
        };
        Err(code.quoting(status, if errors.is_empty() { &output } else { &errors }))
    }
}

/// A program to run in `folder`, with none of the daemon's environment but the basics and `variables`.
pub fn bare_command(words: &[String], variables: &[String], folder: &Path) -> tokio::process::Command {
    let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
    let mut command = tokio::process::Command::new(if words[0].contains('/') {
        folder.join(&words[0])
    } else {
        words[0].clone().into()
    });
    let names = BASIC_VARIABLES.into_iter().chain(variables.iter().map(String::as_str));
    command
        .args(&words[1..])
        .current_dir(folder)
        .kill_on_drop(true)
        .env_clear()
        .envs(names.filter_map(|name| Some((name, std::env::var_os(name)?))));
    command
}

/// Keeps one byte more than the limit, and reads on so that the child is not blocked.
async fn drain(pipe: Option<impl AsyncRead + Unpin>, kept: &mut Vec<u8>) {
    if let Some(mut pipe) = pipe {
        _ = (&mut pipe).take(LARGEST_OUTPUT as u64 + 1).read_to_end(kept).await;
        _ = tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await;
    }
}

fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Whether word `at` is a program, or code for one.
fn is_code(words: &[Template], at: usize) -> bool {
    let before = || words[..at].iter().map(|word| word.source.as_str());
    let launched = before()
        .rfind(|word| !word.starts_with('-') && !word.contains('='))
        .is_none_or(|word| LAUNCHERS.contains(&program_name(word)));
    let is_assignment = at > 0 && words[at].source.split("{{").next().is_some_and(|head| head.contains('='));
    launched && !is_assignment || before().any(|word| JOINERS.contains(&program_name(word))) || is_script(words, at)
}

/// Whether word `at` is an interpreter's script: the first that is no option, or one after `-c`.
fn is_script(words: &[Template], at: usize) -> bool {
    let Some(interpreter) = words[..at].iter().position(|word| INTERPRETERS.contains(&program_name(&word.source)))
    else {
        return false;
    };
    let between = &words[interpreter + 1..at];
    let takes_code = |word: &Template| {
        ["--eval", "--command", "-Command"].contains(&&*word.source)
            || word.source.len() <= 5 && word.source.starts_with('-') && word.source.ends_with(['c', 'e'])
    };
    // `-o pipefail` and `-v name=value` are options with a value.
    let is_option = |index: usize| {
        between[index].source.starts_with('-')
            || index > 0 && ["-o", "-v", "-O", "-W", "-X"].contains(&&*between[index - 1].source)
    };
    let is_variable = between.last().is_some_and(|word| word.source == "-v");
    !is_variable
        && ((0..between.len()).all(is_option) && (words[at].is_open || !words[at].source.starts_with('-'))
            || between.last().is_some_and(takes_code)
                && !between[..between.len() - 1].iter().any(|word| word.source.contains('.')))
}
