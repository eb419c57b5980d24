//! What is asked of the host's files.

use std::cell::Cell;
use std::rc::Rc;

use hexcavate_core::{Result, Source};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Order, Span, View};
use hexcavate_samples::ta::{BIG_MODEL, BIG_TEXTURES, big_archive};
use hexcavate_scene::Scene;
use hexcavate_vfs::HostEntry;
use pollster::block_on;

use crate::{ask, mount_all, open, target};

#[derive(Default)]
struct Counted {
    bytes: Vec<u8>,
    read: Cell<usize>,
    calls: Cell<usize>,
}

impl Source for Counted {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.read.update(|read| read + buffer.len());
        self.calls.update(|calls| calls + 1);
        self.bytes.read_at(offset, buffer)
    }
}

#[test]
fn showing_a_model_from_a_200_mb_archive_reads_under_5_mib() {
    let file = Rc::new(Counted { bytes: big_archive(), ..Counted::default() });
    assert!(file.size() >= 200_000_000, "{}", file.size());
    let session = Session::new(mount_all(vec![vec![HostEntry::file("big.hpi", file.clone())]]));
    ask!(session, Identify);
    for path in ["", "objects3d"] {
        ask!(session, List { path: path.into(), order: Order::Name, start: 0, count: 100 });
    }
    let mounting = file.read.get();
    let document = open(&session, BIG_MODEL);
    assert_eq!(document.notices, []);
    let View::Model { scene, .. } = document.view else { panic!("not a model") };
    let scene = Scene::from_bytes(&scene, &hexcavate_engine::ANIMATORS).unwrap();
    assert!(scene.models[0].textures.iter().map(|texture| &texture.name).eq(BIG_TEXTURES));
    ask!(session, Dissect { file: target(BIG_MODEL, "decoded") });
    ask!(session, Bytes { file: target(BIG_MODEL, "decoded"), span: Span { start: 0, len: 4096 } });

    let (read, calls) = (file.read.get(), file.calls.get());
    println!("{read} of {} bytes in {calls} reads, {mounting} of them to mount", file.size());
    assert!(read < 5 << 20, "{read} bytes");
}

#[test]
fn the_cache_never_changes_the_bytes_and_spares_repeated_reads() {
    let mut rng = fastrand::Rng::with_seed(3);
    // Larger than the cache, so that blocks are dropped too.
    let mut bytes = vec![0; 40_000_001];
    rng.fill(&mut bytes);
    let file = Rc::new(Counted { bytes, ..Counted::default() });
    let explorer = mount_all(vec![vec![HostEntry::file("a", file.clone())]]);
    let contents = block_on(explorer.open("a")).unwrap().contents;
    let compare = |start: usize, len: usize| {
        let read = contents.read(hexcavate_core::Span::new(start as u64, len as u64)).unwrap();
        assert!(*read == file.bytes[start..file.bytes.len().min(start + len)], "{start}+{len}");
    };
    for _ in 0..3000 {
        let bits = rng.u8(10..19);
        compare(rng.usize(..file.bytes.len()), rng.usize(..1 << bits));
    }
    compare(39_950_000, 100_000);
    let calls = file.calls.get();
    compare(39_960_000, 100_000);
    assert_eq!(file.calls.get(), calls);
}
