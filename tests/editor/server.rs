//! As much of a language client as the test needs.

use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};
use vtable_test_support::target_folder;

pub struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    requests: u32,
}

pub fn document(path: &Path) -> Value {
    json!({ "uri": format!("file://{}", path.display()).replace(' ', "%20") })
}

impl Server {
    /// Returns once rust-analyzer has loaded the package in `folder`, and its macros.
    pub fn start(folder: &Path) -> Self {
        let mut command = Command::new("rust-analyzer");
        command.env("CARGO_TARGET_DIR", target_folder()).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("`scripts/test editor` installs rust-analyzer");
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut server = Self { process, output, requests: 0 };
        let settings = json!({
            "capabilities": { "experimental": { "serverStatusNotification": true } },
            "initializationOptions": {
                "cachePriming": { "enable": false },
                "cfg": { "setTest": false },
                "checkOnSave": false,
            },
        });
        server.request("initialize", settings);
        server.send(json!({ "method": "initialized", "params": {} }));
        let status = server.wait_for(|message| message["params"]["quiescent"] == true);
        assert_eq!(status["params"]["health"], "ok", "{status}");
        server
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        let id = self.requests;
        self.send(json!({ "id": id, "method": method, "params": params }));
        let mut answer = self.wait_for(|it| it["id"] == id && it["method"].is_null());
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].take()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let (input, text) = (self.process.stdin.as_mut().unwrap(), message.to_string());
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let lines = self.output.by_ref().lines().map(Result::unwrap);
            let header: String = lines.take_while(|line| !line.is_empty()).collect();
            let length = header.strip_prefix("Content-Length: ").expect("rust-analyzer has ended");
            let text = self.output.by_ref().take(length.parse().unwrap());
            let message = serde_json::from_reader(text).unwrap();
            if is_it(&message) {
                return message;
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
