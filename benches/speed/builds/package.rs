//! Packages outside the workspace, and what it costs to run a command on them.

use crate::program::{OUTPUT, ROOT};
use std::{
    fmt, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// What a command and its children took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub elapsed: f64,
    pub cpu: f64,
    /// The peak of the largest process.
    pub megabytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.2} / {:.2} / {:.0}", self.elapsed, self.cpu, self.megabytes)
    }
}

pub struct Package(PathBuf);

impl Package {
    /// A package with these dependencies, and the versions of that lock file.
    pub fn new(name: &str, dependencies: &str, lock: &str) -> Self {
        let package = Self(Path::new(OUTPUT).join("packages").join(name));
        if package.0.exists() {
            fs::remove_dir_all(&package.0).expect("the target folder is writable");
        }
        fs::create_dir_all(package.path("src")).expect("the target folder is writable");
        let head = "[workspace]\n[package]\nname = \"user\"\nedition = \"2021\"";
        package.write("Cargo.toml", &format!("{head}\n[dependencies]\n{dependencies}"));
        package.copy(lock, "Cargo.lock");
        package.write("src/lib.rs", "");
        package.run(env!("CARGO"), &["fetch", "--quiet"]);
        package
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.path(file), text).expect("the target folder is writable");
    }

    /// Copies a file of the repository.
    pub fn copy(&self, from: &str, to: &str) {
        fs::copy(Path::new(ROOT).join(from), self.path(to)).expect("the file is in the repository");
    }

    /// Builds whatever has changed.
    pub fn build(&self) -> Cost {
        self.run(env!("CARGO"), &["build", "--quiet", "--offline"])
    }

    /// Builds everything from nothing. It is the best of three, since one can be a third too slow.
    pub fn build_clean(&self) -> Cost {
        let costs = [(); 3].map(|()| {
            self.run(env!("CARGO"), &["clean", "--quiet", "--offline"]);
            self.build()
        });
        costs.into_iter().min_by(|a, b| a.cpu.total_cmp(&b.cpu)).expect("there are three")
    }

    /// Replaces the first `from` in a file, and builds again.
    pub fn edit(&self, file: &str, from: &str, to: &str) -> Cost {
        let source = fs::read_to_string(self.path(file)).expect("the package has that file");
        assert!(source.contains(from), "{file} has no `{from}`");
        self.write(file, &source.replacen(from, to, 1));
        self.build()
    }

    /// Builds a program from nothing but the dependencies.
    pub fn build_program(&self, source: &str) -> Cost {
        self.run(env!("CARGO"), &["clean", "--quiet", "--offline", "--package", "user"]);
        self.write("src/lib.rs", "");
        self.write("src/main.rs", source);
        self.build()
    }

    /// Runs a command in the package's folder.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Cost {
        let mut command = Command::new("time");
        command.args(["--format=%e %U %S %M", "--output=cost", program]).args(arguments);
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", "target").stdout(Stdio::null());
        let status = command.status().expect("GNU time is installed");
        assert!(status.success(), "{command:?} ended with {status}");
        let report = fs::read_to_string(self.path("cost")).expect("time writes its report");
        let numbers: Vec<f64> = report.split_whitespace().flat_map(str::parse).collect();
        let [elapsed, user, system, kilobytes] = numbers[..] else { panic!("time said {report}") };
        Cost { elapsed, cpu: user + system, megabytes: kilobytes / 1024.0 }
    }
}
