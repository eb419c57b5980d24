//! `serve`, over plain sockets, with a site of two files.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::{command, run, text, write};

struct Server {
    child: Child,
    address: String,
}

struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    body: String,
}

fn desk() -> TempDir {
    let desk = TempDir::new().unwrap();
    write(&desk, "site/index.html", "<head><title>t</title></head>");
    write(&desk, "site/web/main.js", "main();");
    write(&desk, "game/digits", "0123456789");
    write(&desk, "game/a b/é%#.html", "<script></script>");
    write(&desk, "secret", "secret");
    write(&desk, "game2/secret", "secret");
    desk
}

impl Server {
    fn start(desk: &TempDir, path: &str) -> Self {
        Self::of(command(desk, &format!("serve {path} --port 0 --site site")))
    }

    fn of(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = line.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Self { child, address: format!("127.0.0.1:{port}") }
    }

    fn send(&self, request: &str, headers: &str) -> Reply {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        let request = format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }

    fn ask(&self, request: &str, header: &str) -> Reply {
        let origin = "Origin: http://elsewhere.invalid\r\n";
        let reply = self.send(request, &format!("Host: {}\r\n{origin}{header}", self.address));
        assert!(!reply.head.contains("access-control"));
        reply
    }

    fn get(&self, path: &str) -> Reply {
        self.ask(&format!("GET {path}"), "")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn the_page_says_what_is_mounted() {
    let desk = desk();
    write(&desk, "a&'b", "x");
    for (path, attributes) in [
        ("", r#"content="""#),
        ("game/", r#"content="game" data-kind="folder""#),
        ("a&'b", r#"content="a&amp;&#39;b" data-kind="file""#),
    ] {
        let server = Server::start(&desk, path);
        let page = format!(r#"<head><title>t</title><meta name="served" {attributes}></head>"#);
        assert_eq!([server.get("/").body, server.get("/index.html?x").body], [&*page; 2]);
        let script = server.get("/web/main.js");
        assert!(script.body == "main();" && script.head.contains("text/javascript"));
        assert_eq!(server.get("/source/list/").status, if path.is_empty() { 404 } else { 200 });
    }
}

#[test]
fn a_folder_is_listed_and_its_files_are_inert() {
    let desk = desk();
    let server = Server::start(&desk, "game");
    assert_eq!(server.get("/source/list/").body, r#"{"folders":["a b"],"files":["digits"]}"#);
    assert_eq!(server.get("/source/list/a%20b").body, r#"{"folders":[],"files":["é%#.html"]}"#);
    let file = server.get("/source/file/a%20b/%C3%A9%25%23.html");
    assert_eq!(file.body, "<script></script>");
    for header in ["type: application/octet-stream", "options: nosniff", "policy: sandbox"] {
        assert!(file.head.contains(header), "{header}");
    }
    let head = server.ask("HEAD /source/file/digits", "");
    assert!(head.head.contains("content-length: 10\r") && head.body.is_empty());
}

#[test]
fn ranges_are_honoured() {
    let desk = desk();
    let long: String = (0..100_000).map(|n| format!("{n:07}")).collect();
    write(&desk, "game/long", &long);
    let server = Server::start(&desk, "game");
    let get = |name: &str, range: &str| {
        server.ask(&format!("GET /source/file/{name}"), &format!("Range: bytes={range}\r\n"))
    };
    for (range, body, span) in [
        ("2-4", "234", "2-4"),
        ("8-99", "89", "8-9"),
        ("7-", "789", "7-9"),
        ("-1", "9", "9-9"),
        ("-99", "0123456789", "0-9"),
    ] {
        let reply = get("digits", range);
        assert_eq!((reply.status, &*reply.body), (206, body));
        assert!(reply.head.contains(&format!("content-range: bytes {span}/10\r")));
    }
    assert_eq!(
        ["10-12", "5-2", "x", "0-1,4-5"].map(|it| get("digits", it).status),
        [416, 416, 200, 200]
    );
    write(&desk, "game/empty", "");
    assert_eq!(get("empty", "0-9").body, "");
    assert!(get("long", "5-600000").body == long[5..=600_000]);
}

#[test]
fn only_reading_under_this_machines_own_name_is_allowed() {
    let desk = desk();
    let server = Server::start(&desk, "game");
    for method in ["PUT", "POST", "DELETE", "OPTIONS"] {
        assert_eq!(server.ask(&format!("{method} /source/file/digits"), "").status, 405);
    }
    let status = |headers: &str| server.send("GET /source/file/digits", headers).status;
    assert_eq!(status("Host: localhost:1234\r\n"), 200);
    for host in
        ["elsewhere.invalid", "localhost.invalid:80", "127.0.0.1.invalid", "localhost:x", ""]
    {
        assert_eq!(status(&format!("Host: {host}\r\n")), 403, "{host}");
    }
    assert_eq!([status(""), status("Host: localhost\r\nHost: elsewhere.invalid\r\n")], [403; 2]);
}

#[test]
fn nothing_outside_the_path_is_served() {
    let desk = desk();
    let absolute = desk.path().join("secret").to_string_lossy().replace(['/', '\\'], "%2F");
    let ways = [
        "../secret",
        "%2e%2e/secret",
        "..%2Fsecret",
        "..%5Csecret",
        "a%20b/../../secret",
        "..",
        "%00",
        &absolute,
    ];
    for path in ["game", "game/digits"] {
        let server = Server::start(&desk, path);
        assert_eq!(server.get("/source/file/digits").status, 200);
        for route in ["/", "/source/file/", "/source/list/"] {
            for way in ways {
                assert_eq!(server.get(&format!("{route}{way}")).status, 404, "{route}{way}");
            }
        }
    }
    let lone = Server::start(&desk, "game/digits");
    assert_eq!(lone.get("/source/list/").body, r#"{"folders":[],"files":["digits"]}"#);
    assert_eq!(lone.get("/source/list/a%20b").status, 404);
    assert_eq!(lone.get("/source/file/a%20b/%C3%A9%25%23.html").status, 404);
}

#[cfg(unix)]
#[test]
fn links_count_only_if_they_stay_inside() {
    let desk = desk();
    for (link, target) in
        [("out", "../secret"), ("next", "../game2"), ("round", "."), ("same", "digits")]
    {
        std::os::unix::fs::symlink(target, desk.path().join("game").join(link)).unwrap();
    }
    let server = Server::start(&desk, "game");
    assert_eq!(
        server.get("/source/list/").body,
        r#"{"folders":["a b"],"files":["digits","same"]}"#
    );
    let routes = ["file/same", "file/out", "file/next/secret", "list/next"];
    assert_eq!(routes.map(|it| server.get(&format!("/source/{it}")).status), [200, 404, 404, 404]);
}

#[test]
fn what_stops_it_from_starting_is_explained() {
    let desk = desk();
    let server = Server::start(&desk, "");
    let port = server.address.rsplit(':').next().unwrap();
    let mut cases = vec![
        (format!("--site site --port {port}"), "--port"),
        ("nowhere --site site".into(), "nowhere"),
        ("--site game".into(), "index.html"),
    ];
    if option_env!("HEXCAVATE_EMBED").is_none() && !cfg!(feature = "site") {
        cases.push(("game".into(), "cargo xtask dist"));
    }
    for (line, words) in cases {
        assert!(text(&run(&desk, &format!("serve {line}"), 1).stderr).contains(words), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_connection_takes_one_handle_and_a_lack_of_them_is_no_missing_file() {
    let (desk, mut shell) = (desk(), Command::new("sh"));
    let script = "ulimit -n 100; exec \"$0\" serve game --port 0 --site site";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_hexcavate")]).current_dir(&desk);
    let server = Server::of(shell);
    let connect = |_| TcpStream::connect(&server.address).unwrap();
    let mut idle: Vec<_> = (0..80).map(connect).collect();
    assert_eq!(server.get("/source/file/digits").body, "0123456789");

    idle.extend((0..40).map(connect));
    let statuses = idle[..50].iter_mut().map(|stream| {
        stream.write_all(b"GET /source/list/ HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        text(&line[9..]).to_owned()
    });
    // The first may be answered before the last connections are taken.
    let statuses: Vec<_> = statuses.skip_while(|status| status == "200").collect();
    assert!(statuses.contains(&"503".into()) && !statuses.contains(&"404".into()), "{statuses:?}");
}
