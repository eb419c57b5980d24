//! Sounds and films, as a player asks for them.

use hexcavate_core::sound::{self, Film, Sound};
use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_document::{Bitmap, Context, Document, Piece, Purpose, Stream, Track, Value, View};
use hexcavate_vfs::File;

/// Each has a name, and lies in the one file.
pub(crate) struct Sounds(pub File, pub Vec<(String, Sound)>);

struct Frames(File, Film);

fn sent(piece: sound::Piece) -> Piece {
    let samples = piece.samples.iter().flat_map(|it| it.to_le_bytes()).collect();
    Piece { samples, jpeg: piece.jpeg, span: piece.span.into() }
}

fn missing(what: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("it has no such {what}"))
}

pub(crate) fn seconds(sound: &Sound) -> f64 {
    sound.samples as f64 / f64::from(sound.sample_rate)
}

impl Stream for Sounds {
    fn tracks(&self) -> Vec<Track> {
        let track = |(name, sound): &(String, Sound)| Track {
            name: name.clone(),
            channels: sound.channels,
            sample_rate: sound.sample_rate,
            seconds: seconds(sound),
            pieces: sound.pieces(),
            piece_seconds: sound.piece_samples() as f64 / f64::from(sound.sample_rate),
            looped: sound.looped,
            picture: None,
            span: sound.span.into(),
        };
        self.1.iter().map(track).collect()
    }

    fn piece(&self, track: usize, index: u64) -> Result<Piece> {
        let (_, sound) = self.1.get(track).ok_or_else(|| missing("sound"))?;
        sound.piece(&*self.0.contents, index).map(sent)
    }

    fn piece_at(&self, track: usize, offset: u64) -> u64 {
        self.1.get(track).map_or(0, |it| it.1.piece_at(offset))
    }

    fn frame(&self, _: u64) -> Result<Bitmap> {
        Err(missing("frame"))
    }
}

impl Stream for Frames {
    fn tracks(&self) -> Vec<Track> {
        let film = &self.1;
        let track = |number: u32| Track {
            name: format!("track {}", number + 1),
            channels: film.channels,
            sample_rate: film.sample_rate,
            seconds: film.frames as f64 / f64::from(film.frame_rate),
            pieces: film.frames,
            piece_seconds: f64::from(film.frame_rate).recip(),
            looped: None,
            picture: Some([film.width, film.height]),
            span: film.span.into(),
        };
        (0..film.sound_tracks.max(1)).map(track).collect()
    }

    fn piece(&self, track: usize, index: u64) -> Result<Piece> {
        self.1.frame(&*self.0.contents, track as u32, index).map(sent)
    }

    fn piece_at(&self, _: usize, offset: u64) -> u64 {
        self.1.frame_at(&*self.0.contents, offset)
    }

    fn frame(&self, index: u64) -> Result<Bitmap> {
        let piece = self.piece(0, index)?;
        let picture =
            hexcavate_media::picture::decode(&piece.jpeg).map_err(|it| it.at(piece.span.start))?;
        Ok(Bitmap { width: picture.width, height: picture.height, rgba: picture.rgba })
    }
}

fn describe(document: &mut Document, channels: u16, rate: u32, seconds: f64) {
    document.count("channels", "Channels", channels);
    if channels > 0 {
        document.info.add("sample_rate", rate);
        document.fact("Sample rate", format!("{} Hz", Value::from(rate)));
    }
    document.info.add("seconds", seconds);
    document.fact("Length", format!("{seconds:.2} s"));
}

pub(crate) async fn sound(file: &File, cx: &Context) -> Result<Document> {
    let mut sound = match file.format {
        Format::Ast => Sound::parse_ast(&*file.contents),
        Format::Afc => Sound::parse_afc(&*file.contents),
        _ => Sound::parse_raw(&*file.contents),
    }?;
    let mut document = Document::despite(sound.fault.take(), file, &cx.purpose)?;
    document.count("encoding", "Encoding", sound.encoding());
    describe(&mut document, sound.channels, sound.sample_rate, seconds(&sound));
    document.count("samples", "Samples", sound.samples);
    if let Some([start, end]) = sound.looped {
        document.info.add("loop", [start, end]);
        document.fact("Loop", format!("{} to {}", Value::from(start), Value::from(end)));
    }
    if cx.purpose == Purpose::Check {
        (0..sound.pieces()).try_for_each(|index| sound.piece(&*file.contents, index).map(drop))?;
    }
    let view = View::Player(Box::new(Sounds(file.clone(), vec![(file.name().into(), sound)])));
    Ok(Document { view, ..document })
}

pub(crate) async fn film(file: &File, cx: &Context) -> Result<Document> {
    let mut film = Film::parse(&*file.contents)?;
    let mut document = Document::despite(film.fault.take(), file, &cx.purpose)?;
    document.count("width", "Width", film.width);
    document.count("height", "Height", film.height);
    document.count("frames", "Frames", film.frames);
    document.count("frame_rate", "Frames a second", film.frame_rate);
    describe(
        &mut document,
        film.channels,
        film.sample_rate,
        film.frames as f64 / f64::from(film.frame_rate),
    );
    if cx.purpose == Purpose::Check {
        (0..film.frames)
            .try_for_each(|index| film.frame(&*file.contents, u32::MAX, index).map(drop))?;
    }
    Ok(Document { view: View::Player(Box::new(Frames(file.clone(), film))), ..document })
}
