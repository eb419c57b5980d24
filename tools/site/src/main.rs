//! Finishes a site that trunk has built: adds the samples, and the service worker that keeps it
//! offline. Trunk calls this. Call it again, with the folder, after changing any file there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::json;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

const PAGE: &str = "index.html";
const WORKER: &str = "service-worker.js";
const WORKER_SOURCE: &str = "web/offline/service-worker.js";
const EDITOR: &str = "web/bytes/code-mirror.js";
const VERSION_TAG: &str = r#"<meta name="version" content=""#;
/// `trunk serve` fills this in as it sends the page.
const TRUNK_ADDRESS: &str = "'{{__TRUNK_ADDRESS__}}'";

fn main() -> Result<()> {
    // Trunk runs its hooks with no shell, so nothing else can expand the variable.
    let folder = env::args_os().nth(1).or_else(|| env::var_os("TRUNK_STAGING_DIR"));
    let folder = PathBuf::from(folder.context("usage: hexcavate-site DIR")?);
    finish(&folder).with_context(|| format!("cannot finish the site in {}", folder.display()))
}

fn finish(site: &Path) -> Result<()> {
    hexcavate_samples::write_site(&site.join("samples"))?;
    let page = fs::read_to_string(site.join(PAGE))?;
    let page = match split_reloader(&page) {
        // With no version, the page keeps nothing offline.
        Some((page, script)) => {
            fs::write(site.join("reload.js"), script)?;
            bundle_editor(site);
            page
        }
        None => seal(site, &page)?,
    };
    Ok(fs::write(site.join(PAGE), page)?)
}

/// `trunk serve` serves the scripts as they are, but this one imports packages. Without Node it stays
/// so, and the page falls back on a plain text box.
fn bundle_editor(site: &Path) {
    let script = "require('esbuild').buildSync({ entryPoints: [process.argv[1]], \
                  outfile: process.argv[2], bundle: true, format: 'esm' })";
    let run = Command::new("node").args(["--eval", script, EDITOR]).arg(site.join(EDITOR)).output();
    if !run.is_ok_and(|it| it.status.success()) {
        eprintln!("warning: without Node and its packages, text is edited in a plain box");
    }
}

/// Takes out the inline script of `trunk serve`, which the page's policy would not let run.
fn split_reloader(page: &str) -> Option<(String, String)> {
    let (before, rest) = page.split_at(page[..page.find(TRUNK_ADDRESS)?].rfind("<script")?);
    let (script, after) = rest.split_once('>')?.1.split_once("</script>")?;
    let script =
        script.replace(TRUNK_ADDRESS, "location.host").replace("{{__TRUNK_WS_BASE__}}", "/");
    Some((format!(r#"{before}<script src="reload.js"></script>{after}"#), script))
}

/// Writes the service worker with every file's hash, and gives the page with their joint version.
fn seal(site: &Path, page: &str) -> Result<String> {
    let (before, rest) = page.split_once(VERSION_TAG).context("the page has no version tag")?;
    let (_, after) = rest.split_once('"').context("the version tag has no end")?;
    let mut files = hash_files(site)?;
    let version = &hash(json!([before, after, files]).to_string().as_bytes())[..16];
    files.remove(WORKER_SOURCE);

    let source = fs::read_to_string(site.join(WORKER_SOURCE))?;
    let listing = json!({ "version": version, "files": files });
    fs::write(site.join(WORKER), format!("const SITE = {listing:#};\n\n{source}"))?;
    Ok(format!("{before}{VERSION_TAG}{version}\"{after}"))
}

fn hash_files(site: &Path) -> Result<BTreeMap<String, String>> {
    // Hosts often refuse hidden files, and one that is missing would stop the installation.
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(site).min_depth(1).into_iter().filter_entry(is_shown) {
        let file = entry?.into_path();
        let path = file.strip_prefix(site)?.to_string_lossy().replace('\\', "/");
        if file.is_file() && !path.ends_with(".d.ts") && ![PAGE, WORKER].contains(&&*path) {
            files.insert(path, hash(&fs::read(file)?));
        }
    }
    Ok(files)
}

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::split_reloader;

    #[test]
    fn only_the_script_of_trunk_serve_leaves_the_page() {
        let own = r#"<script src="a.js"></script>"#;
        let inline = "<script>go('{{__TRUNK_ADDRESS__}}', '{{__TRUNK_WS_BASE__}}')</script>";
        let (page, script) = split_reloader(&format!("{own}{inline}</body>")).unwrap();
        assert_eq!(page, format!(r#"{own}<script src="reload.js"></script></body>"#));
        assert_eq!(script, "go(location.host, '/')");
        assert_eq!(split_reloader(own), None);
    }
}
