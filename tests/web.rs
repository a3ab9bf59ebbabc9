//! `pentad web` as other programs and sites see it. The tests in `web/tests` use the page in a browser.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start() -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pentad"));
        command.args(["web", "--no-open", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, mut address) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        Server { child, host: address.trim().trim_start_matches("http://").trim_end_matches('/').into() }
    }

    /// The status line and the headers of the answer.
    fn get(&self, path: &str, headers: &[&str]) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\n{}\r\n\r\n", headers.join("\r\n")).unwrap();
        let lines = BufReader::new(stream).lines().map(Result::unwrap);
        lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_serves_its_own_files_and_no_others() {
    let server = Server::start();
    assert!(server.host.starts_with("127.0.0.1:"));
    let get = |path| server.get(path, &[&format!("Host: {}", server.host)]);
    assert!(get("/").contains("content-type: text/html") && get("/").contains("default-src 'self'"));
    assert!(get("/main.js").contains("content-type: text/javascript"));
    for path in ["/Cargo.toml", "/../../Cargo.toml", "/%2e%2e/package.json", "/views"] {
        assert!(get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn other_sites_and_other_host_names_are_refused() {
    let server = Server::start();
    let (host, origin) = (format!("Host: {}", server.host), format!("Origin: http://{}", server.host));
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                   Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    let cases: [(&str, &[&str], &str); 9] = [
        ("/api", &[&host, upgrade, &origin], "101"),
        ("/api", &[&host, upgrade], "101"),
        ("/api", &[&host, upgrade, "Origin: http://example.test"], "403"),
        ("/api", &[&host, upgrade, "Origin: http://127.0.0.1:1"], "403"),
        ("/api", &[&host, upgrade, "Origin: null"], "403"),
        ("/", &["Host: localhost.example.test"], "403"),
        ("/", &["Host: LOCALHOST:8080"], "200"),
        ("/", &[&host, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"], "200"),
        ("/main.js", &[&host, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: script"], "403"),
    ];
    for (path, headers, status) in cases {
        assert!(server.get(path, headers).starts_with(&format!("HTTP/1.1 {status}")), "{headers:?}");
    }
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start();
    let port = server.host.rsplit(':').next().unwrap();
    let error = common::pentad(".", &format!("web --no-open --port {port}")).unwrap_err();
    assert!(error.contains(port) && error.contains("--port"), "{error}");
}
