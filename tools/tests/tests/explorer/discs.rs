//! Discs and Nintendo's archives in the tree.

use std::cell::Cell;
use std::rc::Rc;

use hexcavate_core::{ErrorKind, Format, Result, Source};
use hexcavate_document::{Descend, Walk};
use hexcavate_engine::{Checked, Explorer, check};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Order, View};
use hexcavate_samples::corpus;
use hexcavate_samples::gc::{self, Disc};
use hexcavate_vfs::HostEntry;
use pollster::block_on;

use crate::{ask, entries, mount, mount_all, open};

const TEXT: &[u8] = b"Dig here. Dig here. Dig here.";
const DEEP: &str = "files/res/a.szs/in/b.arc/c.txt";

fn owned(files: Vec<(&str, Vec<u8>)>) -> Vec<(String, Vec<u8>)> {
    files.into_iter().map(|(path, bytes)| (path.to_owned(), bytes)).collect()
}

fn disc() -> Disc {
    let inner = gc::yay0(&gc::u8_archive(&owned(vec![("c.txt", gc::yaz0(TEXT))])));
    let outer = gc::yaz0(&gc::rarc("root", &owned(vec![("in/b.arc", inner)])));
    let files = owned(vec![("res/a.szs", outer), ("other.arc", b"NARC\xfe\xff\0\x01".to_vec())]);
    Disc { game_code: "GHXE99".into(), title: "Dig".into(), dol: gc::dol(&[]), files }
}

fn folder(top: &str, files: &[(String, Vec<u8>)]) -> Vec<HostEntry> {
    let files: Vec<_> = files.iter().map(|(path, bytes)| (format!("{top}{path}"), bytes)).collect();
    entries(files.iter().map(|(path, bytes)| (path.as_str(), bytes.to_vec())).collect())
}

fn paths(explorer: &Explorer, path: &str) -> Vec<String> {
    let mut walk = Walk::inside(&block_on(explorer.find(path)).unwrap(), Descend::Folders);
    std::iter::from_fn(|| Some(block_on(walk.next())?.unwrap().path)).collect()
}

fn checked(explorer: &Explorer, path: &str) -> Vec<Checked> {
    let mut all = Vec::new();
    let report = |file| {
        all.push(file);
        true
    };
    block_on(check(explorer, &block_on(explorer.find(path)).unwrap(), report)).unwrap();
    all
}

#[test]
fn images_and_extracted_folders_have_the_same_paths_and_id() {
    let disc = disc();
    let lone = |name, bytes| entries(vec![(name, bytes)]);
    let sources = [
        lone("a.iso", disc.iso()),
        lone("a.ciso", disc.ciso()),
        lone("a.gcz", disc.gcz()),
        lone("misnamed.bin", disc.rvz()),
        lone("wii.rvz", disc.wii_rvz(&disc)),
        folder("", &disc.extracted()),
        folder("DATA/", &disc.extracted()),
        folder("P-GHXE/", &disc.extracted()),
    ];
    let expected = paths(&mount_all(vec![folder("", &disc.extracted())]), "");
    for source in sources {
        let explorer = mount_all(vec![source]);
        let mut found = paths(&explorer, "");
        found.retain(|path| !path.starts_with("UPDATE"));
        assert_eq!(found, expected);
        let is_root = |path| block_on(block_on(explorer.find(path)).unwrap().disc());
        assert_eq!(is_root("").unwrap().title, "Dig");
        assert_eq!((is_root("files"), is_root("files/res/a.szs")), (None, None));

        let session = Session::new(explorer);
        assert_eq!(ask!(session, Identify).as_deref(), Some("GHXE99"));
        for way in ["", "DATA/", "games/dig.rvz/"] {
            let document = open(&session, &format!("{way}{DEEP}"));
            assert!(matches!(&document.view, View::Text { text } if text.as_bytes() == TEXT));
            assert_eq!(document.path, DEEP);
        }
        assert_eq!(open(&session, "dig.rvz").path, "");
    }
}

#[test]
fn a_disc_among_other_files_is_entered_by_name() {
    let explorer = mount(vec![("a.gcz", disc().gcz()), ("data/notes.txt", TEXT.into())]);
    assert_eq!(block_on(explorer.open(&format!("a.gcz/{DEEP}"))).unwrap().format, Format::Text);
    assert_eq!(block_on(explorer.find(DEEP)).err().unwrap().kind(), ErrorKind::NotFound);
    let disc_at = |path| block_on(block_on(explorer.find(path)).unwrap().disc());
    assert_eq!((disc_at(""), disc_at("a.gcz").unwrap().game_code), (None, "GHXE99".into()));
    assert_eq!(paths(&explorer, ""), ["a.gcz", "data", "data/notes.txt"]);
}

#[test]
fn compression_is_invisible_but_for_the_stored_layer() {
    let explorer = mount(vec![("a.iso", disc().iso())]);
    let bytes =
        |name| block_on(explorer.layer(DEEP, name)).unwrap().bytes.read_all().unwrap().to_vec();
    assert_eq!((bytes("decoded"), bytes("stored")), (TEXT.to_vec(), gc::yaz0(TEXT)));
    let stream = block_on(explorer.layer(DEEP, "stored")).unwrap().dissect();
    assert!(stream.fields().iter().map(|field| field.name).eq(["header", "groups"]));
    let size = block_on(explorer.find(DEEP)).unwrap().known_size();
    assert_eq!(size, Some(gc::yaz0(TEXT).size()));

    let explorer = mount(vec![("colours.pal.szs", gc::yaz0(&gc::yay0(&[0; 1024])))]);
    assert_eq!(block_on(explorer.open("colours.pal.szs")).unwrap().format, Format::Pal);
}

#[test]
fn bad_files_are_named_and_the_rest_of_the_disc_works() {
    let mut disc = disc();
    disc.files.push(("cut.szs".into(), gc::yaz0(TEXT)[..22].to_vec()));
    let explorer = mount(vec![("a.iso", disc.iso())]);
    let all = checked(&explorer, "");
    let errors: Vec<_> = all.iter().filter_map(|file| file.error.as_deref()).collect();
    assert_eq!(errors.len(), 1, "{errors:?}");
    assert!(
        errors[0].starts_with("m0/a.iso/files/cut.szs (Yaz0 stream) at 0x16: the stream is cut")
    );
    let other = all.iter().find(|file| file.path == "files/other.arc").unwrap();
    assert!(other.ok && other.problems[0].kind == "unread");
    assert!(all.iter().any(|file| file.path == DEEP && file.ok));
    let document = open(&Session::new(explorer), "files/cut.szs");
    assert_eq!((&*document.layers[0].name, document.layers[0].size), ("stored", 22));
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |times, wrap: fn(Vec<u8>) -> Vec<u8>| {
        mount(vec![("a", (0..times).fold(TEXT.to_vec(), |bytes, _| wrap(bytes)))])
    };
    let archive = |bytes| gc::yaz0(&gc::rarc("root", &[("a".into(), bytes)]));
    assert!(block_on(nested(8, archive).open(&"a/".repeat(9))).is_ok());
    let error = block_on(nested(9, archive).open(&"a/".repeat(10))).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(block_on(nested(8, |bytes| gc::yaz0(&bytes)).open("a")).is_ok());
    let error = block_on(nested(9, |bytes| gc::yaz0(&bytes)).open("a")).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn checking_an_archive_whose_every_file_is_itself_comes_to_an_end() {
    let files: Vec<_> = (0..20).map(|index| (index.to_string(), vec![])).collect();
    let mut bytes = gc::u8_archive(&files);
    let whole = (bytes.len() as u64).to_be_bytes();
    (1..=20).for_each(|entry| bytes[0x24 + 12 * entry..][..8].copy_from_slice(&whole));
    // Followed to the nesting limit, there would be 20 to the 8th.
    let all = checked(&mount(vec![("a.arc", bytes)]), "a.arc");
    assert!((10_000..10_200).contains(&all.len()), "{}", all.len());
    assert!(all.last().unwrap().error.as_ref().unwrap().contains("not entered"));
}

/// Some bytes and then zeros, with a count of what is read.
struct Counted {
    start: Vec<u8>,
    size: u64,
    read: Cell<usize>,
}

impl Counted {
    fn new(start: Vec<u8>, size: u64) -> Rc<Self> {
        Rc::new(Self { size: size.max(start.size()), start, read: Cell::new(0) })
    }
}

impl Source for Counted {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.read.update(|read| read + buffer.len());
        let bytes = self.start.get(offset as usize..).unwrap_or_default();
        let len = bytes.len().min(buffer.len());
        buffer[..len].copy_from_slice(&bytes[..len]);
        buffer[len..].fill(0);
        Ok(())
    }
}

/// Does what the page does on opening a disc, and lists every folder. Returns the entries found.
fn mount_and_list(file: &Rc<Counted>) -> usize {
    let explorer = mount_all(vec![vec![HostEntry::file("game", file.clone())]]);
    let found = paths(&explorer, "").len();
    let session = Session::new(explorer);
    assert!(ask!(session, Identify).is_some());
    ask!(session, List { path: "files".into(), order: Order::Size, start: 0, count: 100 });
    assert!(matches!(open(&session, "").view, View::Listing | View::Catalogue { .. }));
    ask!(session, Dissect { file: crate::target("", "decoded") });
    println!("{} of {} bytes", file.read.get(), file.size);
    assert!(file.read.get() < 2 << 20, "{} bytes", file.read.get());
    found
}

#[test]
fn mounting_and_listing_a_full_flat_disc_reads_under_2_mib() {
    let files = (0..5000).map(|index| (format!("res/{}/file{index}.arc", index / 50), vec![1]));
    let mut image = Disc { files: files.collect(), ..disc() }.iso();
    // Spread the files over the whole disc, 280,000 bytes each.
    let table = u32::from_be_bytes(image[0x424..0x428].try_into().unwrap()) as usize;
    let entries = image[table..].chunks_mut(12).take(5102).filter(|entry| entry[0] == 0);
    for (entry, place) in entries.zip(1_u32..) {
        entry[4..].copy_from_slice(&[place * 290_000, 280_000].map(u32::to_be_bytes).concat());
    }
    assert_eq!(mount_and_list(&Counted::new(image, 1_459_978_240)), 5000 + 100 + 1 + 2 + 5);
}

#[test]
fn mounting_and_listing_a_full_rvz_reads_under_2_mib() {
    let Some(path) = corpus("containers/gamecube/fullsize.rvz") else { return };
    assert!(mount_and_list(&Counted::new(std::fs::read(path).unwrap(), 0)) > 12 + 5);
}

#[test]
fn recognising_and_listing_a_compressed_archive_reads_only_its_start() {
    let mut noise = vec![0; 1 << 20];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let rarc = gc::rarc("root", &owned(vec![("a/noise", noise.clone())]));
    let file = Counted::new(gc::yaz0(&rarc), 0);
    let explorer = mount_all(vec![vec![HostEntry::file("a.szs", file.clone())]]);
    assert_eq!(paths(&explorer, "a.szs"), ["a", "a/noise"]);
    assert!(file.read.get() <= 64 << 10, "{} bytes", file.read.get());
    assert!(
        *block_on(explorer.open("a.szs/a/noise")).unwrap().contents.read_all().unwrap() == noise
    );
}

#[test]
fn an_archive_reads_the_same_after_many_others_have_taken_its_place() {
    let rarc =
        gc::yaz0(&gc::rarc("root", &owned(vec![("a", (0..=255).cycle().take(300_000).collect())])));
    let names: Vec<_> = (0..70).map(|index| index.to_string()).collect();
    let explorer = mount(names.iter().map(|name| (name.as_str(), rarc.clone())).collect());
    for name in names.iter().chain(&names[..2]) {
        let file = block_on(explorer.open(&format!("{name}/a"))).unwrap();
        assert_eq!(*file.contents.read(hexcavate_core::Span::new(20_000, 2)).unwrap(), [32, 33]);
    }
}
