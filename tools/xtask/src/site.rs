//! Builds and serves the static site.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::shell::{command, root, run, target_dir};
use crate::{licences, order, paths, split, tools};

/// What rustc turns on for wasm32. Naming no more keeps wasm-opt from raising the browser floor.
const WASM_FEATURES: [&str; 7] = [
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
    "--enable-simd",
];

/// The files that a browser is pointed at besides `web/main.js`, each bundled with its imports.
const ENTRIES: [&str; 6] = [
    "web/style/all.css",
    "web/style/extras.css",
    "web/loader/worker.js",
    "web/viewport/worker.js",
    "web/thumbnails/worker.js",
    "web/export/movie-worker.js",
];

/// Builds the release site in `dist/`.
pub fn build() -> Result<()> {
    build_or_skip_shrinking(false)
}

/// With `is_local`, a machine with no Node gets a site that is several times as large.
pub fn build_or_skip_shrinking(is_local: bool) -> Result<()> {
    fetch_tools()?;
    let shrinks = match tools::npm_packages() {
        Err(error) if is_local => {
            eprintln!("warning: the site is not shrunk: {error:#}");
            false
        }
        outcome => outcome.map(|()| true)?,
    };
    run(&mut trunk("build"))?;
    let dist = root().join("dist");
    let linked = target_dir().join("wasm32-unknown-unknown/web/hexcavate_wasm.wasm");
    split::split(&dist.join("hexcavate-wasm_bg.wasm"), &linked)?;
    if shrinks {
        files_in(&dist, "wasm")?.par_iter().try_for_each(|module| shrink(module))?;
        bundle(&dist)?;
    }
    licences::write(&[licences::SITE], &dist)?;
    // The service worker holds every file's hash.
    run(&mut command("cargo run --quiet --package hexcavate-site -- dist"))
}

pub fn take_pictures() -> Result<()> {
    build()?;
    tools::chromium()?;
    run(&mut command("node tests/browser/support/take-pictures.js"))
}

fn shrink(module: &Path) -> Result<()> {
    let passes = "-Os --skip-pass=reorder-functions --skip-pass=inlining-optimizing";
    // The lowest addresses are the far end of the stack.
    let passes = format!("{passes} --low-memory-unused --strip-debug --strip-producers");
    let line = format!("node node_modules/binaryen/bin/wasm-opt {passes}");
    run(command(&line).args(WASM_FEATURES).arg(module).arg("-o").arg(module))?;
    fs::write(module, order::by_likeness(&fs::read(module)?)?)?;
    paths::check_hidden(module)
}

fn bundle(dist: &Path) -> Result<()> {
    for source in [files_in(&dist.join("web"), "js")?, files_in(&dist.join("web"), "css")?].concat()
    {
        if !source.ends_with("service-worker.js") {
            fs::remove_file(source)?;
        }
    }
    let esbuild = "npm exec --no -- esbuild --minify --log-level=warning --allow-overwrite";
    let bundling = "--bundle --format=esm --external:*hexcavate-wasm.js --outbase=. --outdir=dist";
    run(command(&format!("{esbuild} {bundling}")).args(ENTRIES))?;
    // The page's extras are fetched on first use. What they share with the rest is `web/chunk.js`.
    run(&mut command(&format!(
        "{esbuild} {bundling} --splitting --chunk-names=web/[name] web/main.js"
    )))?;
    let (page, preload) =
        (dist.join("index.html"), r#"<link rel="modulepreload" href="web/chunk.js">"#);
    fs::write(&page, fs::read_to_string(&page)?.replace("</head>", &format!("{preload}</head>")))?;
    let bindings = ["hexcavate-wasm.js", "hexcavate-webgl.js"].map(|name| dist.join(name));
    let mut minify = command(&format!("{esbuild} --outbase=dist --outdir=dist"));
    run(minify.args(bindings))
}

fn files_in(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| Ok(entry?.into_path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == suffix));
    Ok(paths)
}

pub fn serve(port: u16) -> Result<()> {
    fetch_tools()?;
    // The text editor is one of them, and the site says what it does without it.
    if tools::has_node() {
        tools::npm_packages().unwrap_or_else(|error| eprintln!("warning: {error:#}"));
    }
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
    run(&mut command("cargo fetch"))?;
    paths::hide()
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
