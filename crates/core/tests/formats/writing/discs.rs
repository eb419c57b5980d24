//! GameCube discs.

use std::cell::Cell;
use std::fs;
use std::rc::Rc;

use hexcavate_core::{Format, Result, Source, Span};
use hexcavate_samples::{corpus, gc};

use super::{Draft, disc, files, listing, noise, position, word};

const DISC_SIZE: u64 = 1_459_978_240;

fn small() -> gc::Disc {
    disc(files(&[("a", &noise(1, 100)), ("b", &noise(2, 100)), ("d/c", &noise(3, 100))]))
}

/// A large file that takes no memory, and counts its reads. Each byte depends on its offset.
#[derive(Clone)]
struct Large(u64, Rc<Cell<usize>>);

fn large(size: u64) -> Large {
    Large(size, Rc::default())
}

impl Source for Large {
    fn size(&self) -> u64 {
        self.0
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.1.set(self.1.get() + 1);
        buffer.iter_mut().zip(offset..).for_each(|(byte, at)| *byte = ((at + self.0) % 251) as u8);
        Ok(())
    }
}

/// Where the file table says that each file is, in its order.
fn spans(disc: &dyn Source) -> Vec<Span> {
    let head = disc.read(Span::new(0, 0x440)).unwrap();
    let table = disc.read(Span::new(word(&head, 0x424) as u64, word(&head, 0x428) as u64)).unwrap();
    let files = table.chunks(12).take(word(&table, 8)).filter(|entry| entry[0] == 0);
    files.map(|entry| Span::new(word(entry, 4) as u64, word(entry, 8) as u64)).collect()
}

#[test]
fn only_what_changed_is_written_over() {
    let old = small().iso();
    let new = Draft::from(&old).with("files/a", vec![0; 60]).without("files/b").bytes();
    let (before, table) = (spans(&old), word(&old, 0x424));
    assert_eq!(spans(&new), [Span::new(before[0].start, 60), before[2]]);
    let changed = [
        Span::new(0x428, 4),
        Span::new(table as u64, word(&old, 0x428) as u64),
        Span::new(before[0].start, 60),
    ];
    let is_same = |at: usize| old[at] == new[at] || changed.iter().any(|it| it.contains(at as u64));
    assert!(old.len() == new.len() && (0..old.len()).all(is_same));
}

#[test]
fn grown_and_new_files_go_to_multiples_of_32768() {
    let old = small().iso();
    let draft = Draft::from(&old).with("files/a", noise(4, 40_000)).with("files/d/e", vec![1]);
    let (new, before) = (draft.bytes(), spans(&old));
    assert_eq!(
        spans(&new),
        [Span::new(0x8000, 40_000), before[1], before[2], Span::new(0x18000, 1)]
    );
    assert_eq!((new.len(), word(&new, 0x42c)), (0x20000, word(&new, 0x428)));
}

#[test]
fn system_files_can_be_replaced_by_larger_ones() {
    let mut wanted = listing(&Draft::from(&small().iso()).reopened());
    let system = |name: &str| wanted[&format!("sys/{name}")].clone().unwrap();
    let (mut boot, mut apploader) = (system("boot.bin"), system("apploader.img"));
    boot[..6].copy_from_slice(b"GMOD01");
    // It now covers the executable, the table and every file.
    apploader[0x14..0x18].copy_from_slice(&0x6000_u32.to_be_bytes());
    apploader.resize(0x6020, 0x60);
    let mut draft = Draft::from(&small().iso()).with("sys/boot.bin", boot);
    let dol = gc::dol(&[(0x8040_0000, noise(5, 4096))]);
    for (path, bytes) in
        [("main.dol", dol), ("bi2.bin", vec![2; 0x2000]), ("apploader.img", apploader)]
    {
        wanted.insert(format!("sys/{path}"), Some(bytes.clone()));
        draft = draft.with(&format!("sys/{path}"), bytes);
    }
    let found = listing(&draft.reopened());
    assert!(draft.bytes().starts_with(b"GMOD01"));
    let is_remade = |path: &str| path == "sys/boot.bin" || path == "sys/fst.bin";
    assert!(wanted.iter().all(|(path, bytes)| is_remade(path) || found[path] == *bytes));
}

#[test]
fn an_extracted_folder_makes_a_disc() {
    let draft = || Draft::fresh(Format::Gcm, &small().extracted());
    let cluttered = draft().with("setup.txt", vec![1]).with("sys/fst.bin", vec![0xff; 5]);
    let warnings = cluttered.write().unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.starts_with("\"setup.txt\": left out")));
    let found = listing(&cluttered.reopened());
    for (path, bytes) in small().extracted() {
        let len =
            [("sys/boot.bin", 0x420), ("sys/fst.bin", 12)].into_iter().find(|it| it.0 == path);
        let len = len.map_or(bytes.len(), |it| it.1);
        assert_eq!(found[&path].as_ref().unwrap()[..len], bytes[..len], "{path}");
    }

    let mut boot = small().extracted().remove(0).1;
    boot[8] = 1;
    assert_eq!(draft().with("sys/boot.bin", boot).write().unwrap().bytes.size(), DISC_SIZE);
    for (draft, why) in [
        (draft().without("sys/main.dol"), "without sys/main.dol"),
        (draft().without("files"), "without files/"),
        (draft().with("sys/bi2.bin", vec![0; 9]), "sys/bi2.bin has 9 bytes"),
        (draft().with("sys/boot.bin", vec![0; 0x440]), "sys/boot.bin at 0x1c"),
        (draft().with("sys/main.dol", vec![1; 0x200]), "sys/main.dol at"),
        (draft().with("sys/apploader.img", vec![1; 0x200]), "sys/apploader.img at"),
    ] {
        assert!(draft.refusal().contains(why), "{}", draft.refusal());
    }
}

#[test]
fn every_encoding_gives_the_same_disc() {
    let Some(folder) = corpus("containers/gamecube") else { return };
    let changed = |name: &str| {
        let draft = Draft::from(&fs::read(folder.join(name)).unwrap());
        draft.with("files/new/file.bin", noise(1, 50_000)).bytes()
    };
    let flat = changed("test.iso");
    assert!(position(&flat, &noise(1, 50_000)[..32]).is_some());
    for name in ["test.gcz", "test.ciso", "test-zstd-32k.rvz", "test-purge.wia"] {
        assert!(changed(name) == flat, "{name}");
    }
}

#[test]
fn a_full_disc_is_packed_more_tightly_and_then_refused() {
    let file = large(700 << 20);
    let roomy =
        Draft::from(&small().iso()).with("files/a", file.clone()).with("files/z.adp", vec![7; 64]);
    let roomy = roomy.write().unwrap().bytes;
    assert_eq!(file.1.get(), 0, "nothing is read before it is asked for");
    roomy.read(Span::new(spans(&*roomy)[0].start, 100_000)).unwrap();
    assert_eq!(file.1.get(), 1);

    let (before, used) = (spans(&*roomy), roomy.size());
    let with_last = |size| Draft::of(roomy.clone()).with("files/last", large(size));
    // It fits after the audio, though not from a multiple of 32,768.
    let tight = with_last(DISC_SIZE - used + 30_000).write().unwrap();
    assert_eq!((&spans(&*tight.bytes)[..4], tight.warnings.len()), (&before[..], 0));
    assert_eq!(tight.bytes.size(), DISC_SIZE);

    // It fits only where the first file was and beyond.
    let size = DISC_SIZE - 100_000;
    let repacked = with_last(size).with("files/a", vec![9; 200]).write().unwrap();
    assert!(repacked.warnings[0].contains("moved closer together"));
    let after = spans(&*repacked.bytes);
    assert_eq!(after[3].start % 32768, 0);
    let wanted = [vec![9; 200], noise(2, 100), noise(3, 100), vec![7; 64]];
    for (span, wanted) in after.iter().zip(wanted) {
        assert_eq!(repacked.bytes.read(*span).unwrap(), wanted);
    }
    let end = repacked.bytes.read(Span::new(after[4].end() - 9, 9)).unwrap();
    assert_eq!(end, large(size).read(Span::new(size - 9, 9)).unwrap());

    let refusal = with_last(DISC_SIZE - (700 << 20)).refusal();
    assert!(refusal.contains("more than a disc's 1459978240"), "{refusal}");
}

#[test]
fn a_wii_disc_is_refused() {
    let rvz = Draft::from(&small().wii_rvz(&small()));
    assert!(rvz.refusal().contains("a Wii disc cannot be written"));
    let boot = small().wii_partition()[..0x440].to_vec();
    let folder = Draft::fresh(Format::Gcm, &small().extracted()).with("sys/boot.bin", boot);
    assert!(folder.refusal().contains("a Wii disc cannot be written"));
}
