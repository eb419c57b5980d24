//! The trials of what comes back: a GLB into a model or an animation, and a script's text.

use std::rc::Rc;

use hexcavate_core::ta::{Script, bos};
use hexcavate_core::{Format, decode_text};
use hexcavate_document::{Incoming, Purpose};
use hexcavate_scene::Options;
use pollster::block_on;

use crate::importing::{bytes_of, small};
use crate::{Files, mount};

const HOLDERS: [&str; 3] = ["model.bdl", "model.3do", "bend.bck"];

/// Each model as a GLB, and the files that those go into. A material of each is new.
pub(crate) fn models() -> Files {
    let mut files = small(&[Format::Bdl, Format::ThreeDo, Format::Bck]);
    files.retain(|file| HOLDERS.contains(&&*file.0));
    let explorer = mount(files.clone()).expect("the seeds are sound");
    let exported = HOLDERS[..2].iter().map(|path| {
        let cx = explorer.context(path, &Options::new(), Purpose::Export);
        let mut bytes = block_on(explorer.export(cx)).expect("the seeds are sound").bytes;
        let name = bytes.windows(13).position(|it| it == b"\"name\":\"skin\"");
        name.inspect(|at| bytes[at + 8] = b'S' + 1);
        (format!("{path}.glb"), bytes)
    });
    [exported.collect(), files].concat()
}

/// A damaged GLB is opened and goes into each file, or each sound one goes into a damaged file.
pub(crate) fn import(files: Files, path: &str) {
    let is_glb = path.ends_with(".glb");
    let contents = Rc::new(bytes_of(&files, if is_glb { path } else { "model.bdl.glb" }).to_vec());
    let (incoming, Ok(explorer)) = (Incoming::new("a.glb", contents), mount(files)) else { return };
    if let Some(scene) = block_on(explorer.load(path, &[("take".into(), "1".into())].into()))
        .ok()
        .and_then(|it| it.scene())
    {
        hexcavate_viewer::Viewer::default().show(scene, &Options::new(), None);
    }
    for holder in HOLDERS.into_iter().filter(|&it| is_glb || it == path) {
        let cx = explorer.context(holder, &Options::new(), Purpose::Export);
        match block_on(explorer.import(&incoming, &cx)) {
            Ok(done) if is_glb => {
                let file = block_on(explorer.open(holder)).unwrap();
                block_on(explorer.review(&file, &done.bytes, &cx)).unwrap();
            }
            Ok(done) => assert!(!done.summary.is_empty()),
            Err(error) => assert!(error.file().is_some(), "no file is named in: {error}"),
        }
    }
}

const TEXT: &str = r#"#ifndef SEEN
#define SEEN
#include "a.bos"
#define NAP(time) sleep time * 2
piece base, "a b"; static-var on;
Create(h) { var i;
#if defined(SEEN) && 2 > 1
  for (i = 0; i < 3; ++i) { if (!on) NAP(i); else break; }
#endif
  turn base to y-axis <90> speed get 4 (h) | rand(1, 2);
  move "a b" to x-axis [-2.5] now; start-script Other(1);
}
Other() { asm { top: push 1; jump top; data 7; } }
// hexcavate: data "abcd"
#endif
"#;

pub(crate) fn scripts() -> Files {
    let compiled = bos::Source::new("a.bos", TEXT).compile(Default::default());
    let own = [
        ("a.bos".into(), TEXT.into()),
        ("a.cob".into(), compiled.expect("the seeds are sound").bytes),
    ];
    [own.into(), small(&[Format::Cob])].concat()
}

/// Whatever compiles must decompile, which checks its own text, and can be looked over for faults.
pub(crate) fn compile(files: Files, path: &str) {
    let mut bytes = bytes_of(&files, path).to_vec();
    if path.ends_with(".bos") {
        match bos::Source::new(path, &decode_text(&bytes)).compile(Default::default()) {
            Ok(compiled) => bytes = compiled.bytes,
            Err(error) => return assert!(error.file().is_some(), "no file is named in: {error}"),
        }
    }
    let Ok(script) = Script::parse(&bytes) else { return };
    assert!(
        script
            .busy_loops()
            .iter()
            .chain(&script.missing_routines())
            .all(|&it| (it as usize) < script.code.len())
    );
    if let Err(error) = bos::decompile(&script) {
        assert_eq!(error.kind(), hexcavate_core::ErrorKind::Limit, "{error}");
    }
}
