//! Finding and running the workspace's binaries.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::{Child, Command};

/// Cargo builds only a package's own binaries for its tests, so this asks for the others.
static BINARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut folder = env::current_exe().unwrap();
    folder.pop();
    folder.pop();
    let profile = folder.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
    let mut build = std::process::Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--workspace", "--bins", "--profile", &profile]);
    build.arg("--target-dir").arg(folder.parent().unwrap()).current_dir(crate::path(""));
    // Some build scripts watch the variables that cargo set for this test, and would run again.
    for (name, _) in env::vars() {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            build.env_remove(name);
        }
    }
    assert!(build.status().unwrap().success(), "the binaries did not build");
    folder
});

/// A command with an empty environment, so that no test can find real credentials.
pub(crate) fn command(name: &str) -> Command {
    // With this set, the function tests run what `cargo build-functions` made.
    let program = match env::var_os("WELLSPRING_FUNCTIONS") {
        Some(folder) if name != "wellspring" => PathBuf::from(folder).join(name).join("bootstrap"),
        _ => BINARIES.join(name),
    };
    let mut command = Command::new(program);
    // Windows cannot open a socket without SystemRoot.
    command
        .env_clear()
        .envs(env::vars().filter(|(name, _)| name.eq_ignore_ascii_case("SystemRoot")));
    // This is the one outside address that needs no setting, so any callback could cause a call to it.
    command.env("ADMOB_KEYS_URL", "http://127.0.0.1:9/keys");
    command.env("AWS_EC2_METADATA_DISABLED", "true").stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// A process that ends when this is dropped, and all that it has printed.
pub(crate) struct Running {
    pub child: Child,
    lines: Arc<Mutex<Vec<String>>>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        fn collect(pipe: impl AsyncRead + Unpin + Send + 'static, lines: Arc<Mutex<Vec<String>>>) {
            tokio::spawn(async move {
                let mut pipe = BufReader::new(pipe).lines();
                while let Ok(Some(line)) = pipe.next_line().await {
                    lines.lock().unwrap().push(line);
                }
            });
        }
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = Arc::default();
        collect(child.stdout.take().unwrap(), Arc::clone(&lines));
        collect(child.stderr.take().unwrap(), Arc::clone(&lines));
        Self { child, lines }
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.lock().unwrap().clone()
    }

    pub async fn line_with(&self, text: &str) -> String {
        self.line_after(0, text).await
    }

    pub async fn line_after(&self, skipped: usize, text: &str) -> String {
        for _ in 0..6000 {
            if let Some(line) =
                self.lines().into_iter().skip(skipped).find(|line| line.contains(text))
            {
                return line;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        panic!("no line has {text:?} in {:#?}", self.lines());
    }
}

#[derive(Debug)]
pub struct Ran {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub(crate) async fn of(command: &mut Command) -> Self {
        let output = tokio::time::timeout(Duration::from_secs(120), command.output())
            .await
            .unwrap()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            succeeded: output.status.success(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.succeeded, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails_with(self, cause: &str) {
        assert!(!self.succeeded && self.stderr.contains(cause), "expected {cause:?}: {self:?}");
    }
}

/// Runs the `wellspring` command to its end.
pub async fn wellspring(arguments: &[&str]) -> Ran {
    Ran::of(command("wellspring").args(arguments)).await
}

/// The same in another working directory, and with some variables set.
pub async fn wellspring_in(folder: &Path, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let mut command = command("wellspring");
    Ran::of(command.current_dir(folder).envs(variables.iter().copied()).args(arguments)).await
}
