//! Loads files of one kind once, for Valgrind to count.

use std::hint::black_box;
use std::rc::Rc;
use std::{env, fs};

use hexcavate_core::oogl::{Document, Expected};
use work::{File, Work};

#[inline(never)]
fn counted(kind: &str, file: &File) {
    match kind {
        "3DO" => _ = Work::Parse3do.run(file),
        "J3D" => _ = Work::J3dToBuffers.run(file),
        "HPI" => _ = Work::UnpackHpi.run(file),
        _ => _ = black_box(Document::read(&**file, Expected::Object).unwrap()),
    }
}

fn main() {
    let mut arguments = env::args().skip(1);
    let kind = arguments.next().unwrap();
    arguments.for_each(|path| counted(&kind, &Rc::new(fs::read(path).unwrap())));
}
