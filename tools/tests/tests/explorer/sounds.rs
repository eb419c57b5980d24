//! Streams, banks and films.

use std::cell::Cell;
use std::rc::Rc;

use hexcavate_core::{Result, Source};
use hexcavate_document::Severity;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Span, View};
use hexcavate_samples::small_tables;
use hexcavate_samples::sound::{aaf, afc, ast, baa, thp, wave_system};
use hexcavate_vfs::HostEntry;
use pollster::block_on;
use serde_json::json;

use crate::{ask, exported, info_of, mount, mount_all, open, options, target, warnings};

/// A triangle wave that swells until it clips.
fn signal(period: i32, count: i32) -> Vec<i16> {
    let sample =
        |at: i32| ((at % period - period / 2).abs() * 4 - period) * (at % 9000) / (period / 4);
    (0..count).map(|at| sample(at).clamp(-32768, 32767) as i16).collect()
}

/// Noise gives a JPEG many an 0xFF in its scan.
fn noise() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..3 * 32 * 32)
        .map(|at| if at < 3 * 32 * 16 { [200, 40, 40][at % 3] } else { random.u8(..) })
        .collect()
}

pub fn data_of(wav: &[u8]) -> &[u8] {
    &wav[44..][..u32::from_le_bytes(wav[40..44].try_into().unwrap()) as usize]
}

/// Each is the CRC-32 of what `ffmpeg -i FILE -f s16le -` gives, cut to the sound's length.
#[test]
fn decoded_sound_equals_ffmpegs() {
    let [left, right] = [100, 164].map(|period| signal(period, 40_320));
    for (name, bytes, crc) in [
        ("a.ast", ast(&[&left, &right], 32000, None, true), 0x9620_c885),
        ("b.ast", ast(&[&left, &right, &left, &left], 32000, None, false), 0x81d2_02ed),
        ("c.afc", afc([&left, &right], 32000), 0x9620_c885),
        ("d.thp", thp([32, 32], &[noise()], 36, Some([&left, &right])), 0xc927_0365),
    ] {
        let wav = exported(&mount(vec![(name, bytes)]), name, "");
        assert_eq!(crc32fast::hash(data_of(&wav)), crc, "{name}");
    }
}

#[test]
fn a_wav_has_its_rate_and_its_loop() {
    let sound = signal(100, 6000);
    let wav = exported(
        &mount(vec![("a.ast", ast(&[&sound], 22050, Some([100, 5000]), false))]),
        "a.ast",
        "",
    );
    let word = |at: usize| u32::from_le_bytes(wav[at..at + 4].try_into().unwrap());
    assert_eq!([word(4), word(24), word(28)], [wav.len() as u32 - 8, 22050, 44100]);
    assert_eq!(data_of(&wav), bytemuck::cast_slice::<_, u8>(&sound));
    // A loop's start and last sample are the 12th and 13th words of `smpl`.
    assert_eq!((&wav[12044..12048], word(12052 + 44), word(12052 + 48)), (&b"smpl"[..], 100, 4999));
}

#[test]
fn a_wave_file_is_read_through_either_bank_and_says_when_it_has_none() {
    let waves = [signal(100, 1600), signal(60, 20_000)];
    let (system, aw) = wave_system("pond.aw", 16000.0, &[&waves[0], &waves[1]]);
    // The same frames, which FFmpeg reads in a stream.
    let stream =
        exported(&mount(vec![("a.ast", ast(&[&waves[1]], 16000, None, true))]), "a.ast", "");
    for bank in [("a.baa", baa(&system)), ("a.aaf", aaf(&system))] {
        let explorer = mount(vec![bank.clone(), ("Waves/POND.AW", aw.clone())]);
        assert_eq!(info_of(&explorer, bank.0).unwrap()["waves"], 2);
        assert_eq!(exported(&explorer, "Waves/POND.AW", "seq=1"), stream);
        let View::Tree { items } = open(&Session::new(explorer), bank.0).view else { panic!() };
        // The first wave's 100 frames of 9 bytes are padded to 928.
        assert_eq!(
            (&*items[2].label, &*items[2].elsewhere.as_ref().unwrap().keys["at"]),
            ("wave 1 (id 11)", "928")
        );
    }
    assert!(
        warnings(&info_of(&mount(vec![("pond.aw", aw)]), "pond.aw").unwrap())[0]
            .contains("No BAA or AAF")
    );
}

#[test]
fn raw_sounds_are_unsigned_bytes() {
    let explorer = mount(small_tables::total_annihilation());
    for (name, rate) in [("honk.wav", 11025), ("sing.wav", 22050)] {
        let info = info_of(&explorer, name).unwrap();
        assert_eq!([&info["sample_rate"], &info["samples"]], [rate, 2000]);
        // 128 + 60 sin(1/4) is 142, which is 14 above the middle.
        assert_eq!(data_of(&exported(&explorer, name, ""))[..4], [0, 0, 0, 14]);
    }
}

#[test]
fn a_films_frames_are_whole_jpegs() {
    let film = thp([32, 32], &[noise(), vec![255; 3 * 32 * 32]], 5, None);
    let explorer = mount(vec![("a.thp", film)]);
    let frame =
        |query| image::load_from_memory(&exported(&explorer, "a.thp", query)).unwrap().into_rgb8();
    let error =
        frame("frame=2").iter().zip(noise()).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>();
    assert!(error < 6 * 3 * 32 * 32, "{error}");
    assert_eq!(frame("frame=3").get_pixel(9, 9).0, [255; 3]);
    let (files, _) = block_on(explorer.export_all("a.thp", &options("frames=3-9"))).unwrap();
    assert_eq!(
        Vec::from_iter(files.into_iter().map(|it| it.0)),
        ["a.frames/00003.png", "a.frames/00004.png"]
    );
}

/// A head and then one stretch again and again, which counts what is read of it.
struct Long(Vec<u8>, Vec<u8>, u64, Cell<u64>);

impl Source for Long {
    fn size(&self) -> u64 {
        self.0.len() as u64 + self.1.len() as u64 * self.2
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.3.update(|it| it + buffer.len() as u64);
        for (at, byte) in (offset as usize..).zip(buffer) {
            *byte = self
                .0
                .get(at)
                .copied()
                .unwrap_or_else(|| self.1[(at - self.0.len()) % self.1.len()]);
        }
        Ok(())
    }
}

#[test]
fn a_long_film_or_stream_starts_after_under_2_mib() {
    let sound = signal(100, 5040);
    let mut film = thp([32, 32], &[noise()], 1, Some([&sound, &sound]));
    let mut stream = ast(&[&sound, &sound], 32000, None, false);
    let (frame, block) = (film.split_off(0x60), stream.split_off(0x40));
    let frames = 130_000_000 / frame.len() as u32;
    film[0x14..0x18].copy_from_slice(&frames.to_be_bytes());
    film[0x1c..0x20].copy_from_slice(&(frames * frame.len() as u32).to_be_bytes());
    stream[0x14..0x18].copy_from_slice(&(2000_u32 * 5040).to_be_bytes());
    for (name, head, part, count) in
        [("a.thp", film, frame, frames), ("a.ast", stream, block, 2000)]
    {
        let file = Rc::new(Long(head, part, count.into(), Cell::new(0)));
        let session = Session::new(mount_all(vec![vec![HostEntry::file(name, file.clone())]]));
        let View::Player { tracks } = open(&session, name).view else { panic!("{name}") };
        ask!(session, Dissect { file: target(name, "decoded") });
        ask!(session, Bytes { file: target(name, "decoded"), span: Span { start: 0, len: 4096 } });
        for index in 0..15 {
            assert!(
                !ask!(session, Stretch { path: name.into(), track: 0, index }).samples.is_empty()
            );
        }
        assert!(
            tracks[0].pieces == u64::from(count) && file.3.get() < 2 << 20,
            "{name}: {}",
            file.3.get()
        );
        let offset = file.size() - 1;
        assert_eq!(
            ask!(session, StretchAt { path: name.into(), track: 0, offset }),
            u64::from(count) - 1
        );
    }
}

#[test]
fn a_cut_film_or_stream_plays_up_to_the_field_that_is_cut() {
    let sound = signal(100, 20_160);
    let (film, stream) =
        (thp([32, 32], &[noise()], 4, None), ast(&[&sound, &sound], 32000, None, false));
    // Into the third frame's picture, after its three sizes; into the third block's second channel.
    let (frame, channel) =
        (0x60 + (film.len() - 0x60) / 2 + 12, 0x40 + 2 * (32 + 2 * 0x2760) + 32 + 0x2760);
    for (name, bytes, at, field) in
        [("a.thp", film, frame, "picture"), ("a.ast", stream, channel, "channel")]
    {
        let explorer = mount(vec![(name, bytes[..at + 50].to_vec())]);
        assert!(info_of(&explorer, name).is_err());
        let dissection = block_on(explorer.layer(name, "decoded")).unwrap().dissect();
        let fault = dissection.fault().unwrap();
        assert!(fault.offset() == Some(at as u64) && fault.cause().starts_with(field), "{fault}");
        let page = open(&Session::new(explorer), name);
        let View::Player { tracks } = page.view else { panic!("{name}") };
        assert_eq!(json!([tracks[0].pieces, page.notices[0].offset]), json!([2, at]));
        assert_eq!(page.notices[0].level, Severity::Error);
    }
}
