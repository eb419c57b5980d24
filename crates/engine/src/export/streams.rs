//! Sounds as WAV files, and a film's frames as PNG.

use hexcavate_core::{Error, ErrorKind, Result, limits};
use hexcavate_document::keys::{FRAMES, SEQUENCE};
use hexcavate_document::{Album, FileNames, Files, Stream, Track, range};
use hexcavate_scene::keys::FRAME;
use hexcavate_scene::limits::require;
use hexcavate_scene::{Options, smooth_png};

/// The frame that the options name, or else the track. Gives the suffix, and the part's name.
pub(super) fn chosen(
    stream: &dyn Stream,
    stem: &str,
    options: &Options,
) -> Result<(&'static str, Option<String>, Vec<u8>)> {
    let (tracks, index) = (stream.tracks(), SEQUENCE.whole(options) as usize);
    let missing = || Error::new(ErrorKind::NotFound, format!("it has no sound {index}"));
    let track = tracks.get(index).ok_or_else(missing)?;
    if track.picture.is_some() && (FRAME.given(options).is_some() || track.channels == 0) {
        let number = FRAME.list(options).next().unwrap_or(0);
        let frame = stream.frame(number)?;
        let name = format!("{stem}_{number:05}");
        return Ok(("png", Some(name), smooth_png([frame.width, frame.height], &frame.rgba)));
    }
    let name = (tracks.len() > 1).then(|| format!("{stem}_{}", track.name));
    Ok(("wav", name, wav(stream, index, track)?))
}

/// Every sound, and a film's first frame. With `frames`, those frames alone.
pub(super) fn all(stream: &dyn Stream, stem: &str, options: &Options) -> Result<Files> {
    let (tracks, wanted) = (stream.tracks(), FRAMES.given(options).and_then(range));
    let (mut album, mut names, mut total) = (Album::default(), FileNames::default(), 0);
    if let Some(film) = tracks.first().filter(|it| it.picture.is_some()) {
        for number in wanted.clone().unwrap_or(0..=0).take_while(|&it| it < film.pieces) {
            let frame = stream.frame(number)?;
            album.add(
                format!("{stem}.frames/{number:05}"),
                [frame.width, frame.height],
                &frame.rgba,
            )?;
        }
    }
    for (index, track) in
        tracks.iter().enumerate().filter(|it| it.1.channels > 0 && wanted.is_none())
    {
        let name = match tracks.len() {
            1 => format!("{stem}.wav"),
            _ => format!("{stem}.sounds/{}.wav", names.take(&track.name)),
        };
        let bytes = wav(stream, index, track)?;
        total += bytes.len() as u64;
        require(total <= limits::FILE_BYTES, || "its sounds are over the limit of 1 GiB".into())?;
        album.files.push((name, bytes));
    }
    Ok(album.files)
}

/// A loop goes in a `smpl` chunk, where samplers and the games' converters look for it.
fn wav(stream: &dyn Stream, index: usize, track: &Track) -> Result<Vec<u8>> {
    const HEADER: usize = 44;
    let words = |all: &[u32]| Vec::from_iter(all.iter().flat_map(|it| it.to_le_bytes()));
    let mut file = vec![0; HEADER];
    for piece in 0..track.pieces {
        file.extend(stream.piece(index, piece)?.samples);
        require(file.len() as u64 <= limits::FILE_BYTES, || {
            "its sound is over the limit of 1 GiB".into()
        })?;
    }
    let (data, rate, channels) =
        ((file.len() - HEADER) as u32, track.sample_rate, u32::from(track.channels));
    if let Some([start, end]) = track.looped {
        let period = 1_000_000_000 / rate;
        file.extend(b"smpl");
        file.extend(words(&[
            60,
            0,
            0,
            period,
            60,
            0,
            0,
            0,
            1,
            0,
            0,
            0,
            start as u32,
            end as u32 - 1,
            0,
            0,
        ]));
    }
    let format =
        words(&[16, channels << 16 | 1, rate, 2 * channels * rate, (16 << 16) | (2 * channels)]);
    let size = words(&[file.len() as u32 - 8]);
    let header = [&b"RIFF"[..], &size, b"WAVEfmt ", &format, b"data", &words(&[data])].concat();
    file[..HEADER].copy_from_slice(&header);
    Ok(file)
}
