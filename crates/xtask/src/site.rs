//! Builds and serves the static site.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{command, root, run};
use crate::tools;

/// What rustc turns on for wasm32. Naming no more keeps wasm-opt from raising the browser floor.
const WASM_FEATURES: [&str; 6] = [
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

/// Builds the release site in `dist/`.
pub fn build() -> Result<()> {
    fetch_tools()?;
    run(&mut trunk("build"))?;
    if !tools::wasm_opt() {
        eprintln!("warning: no recent wasm-opt (from Binaryen), so the module is larger");
        return Ok(());
    }
    for entry in std::fs::read_dir(root().join("dist"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|suffix| suffix == "wasm") {
            run(command("wasm-opt -O2").args(WASM_FEATURES).arg(&path).arg("-o").arg(&path))?;
        }
    }
    // The service worker holds the modules' hashes.
    run(&mut command("cargo run --quiet --package hexcavate-site -- dist"))
}

pub fn serve(port: u16) -> Result<()> {
    fetch_tools()?;
    // The live-reload script goes into this copy, so `dist/` stays fit to publish.
    let dist = ["--dist", "target/serve"];
    // `trunk serve` carries on after a failed build, and would serve nothing.
    run(trunk("build").args(dist))?;

    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .and_then(|listener| listener.local_addr())
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    let mut server = trunk(&format!("serve --no-spa --port {}", address.port()))
        .args(dist)
        .args(["--disable-address-lookup", "--log", "warn"])
        .spawn()
        .context("cannot start trunk")?;
    while !answers(address) {
        if let Some(status) = server.try_wait()? {
            bail!("trunk stopped before serving ({status})");
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    println!("Hexcavate is at http://{address}/");
    let status = server.wait()?;
    ensure!(status.success(), "trunk stopped ({status})");
    Ok(())
}

fn fetch_tools() -> Result<()> {
    tools::wasm_target()?;
    tools::trunk()?;
    tools::wasm_bindgen()?;
    // Trunk.toml forbids downloads, and trunk passes that on to cargo.
    run(&mut command("cargo fetch"))
}

fn trunk(arguments: &str) -> Command {
    let mut trunk = command(&format!("trunk {arguments} --release --skip-version-check"));
    // Trunk rejects every value but `true` and `false`, the customary `1` included.
    if std::env::var_os("NO_COLOR").is_some() {
        trunk.env("NO_COLOR", "true");
    }
    trunk
}

fn answers(address: SocketAddr) -> bool {
    let status_line = || -> std::io::Result<[u8; 12]> {
        let mut stream = TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(2)))?;
        stream.write_all(b"GET / HTTP/1.0\r\n\r\n")?;
        let mut line = [0; 12];
        stream.read_exact(&mut line)?;
        Ok(line)
    };
    status_line().is_ok_and(|line| line.ends_with(b" 200"))
}
