//! Sounds and pictures in formats that belong to no one game.

use hexcavate_core::{Result, Span, Wav};
use hexcavate_vfs::File;

use crate::asset::{Gallery, Picture, Sequence};
use crate::info::SoundInfo;
use crate::{Asset, Content, Notice, oogl};

#[inline(never)]
pub(crate) fn load_jpeg(file: &File) -> Result<Asset> {
    let decoded = file.parse(oogl::picture::decode)?;
    let (width, height, span) = (decoded.width, decoded.height, Span::new(0, file.contents.size()));
    let picture = Picture { width, height, rgba: decoded.rgba, anchor: [0, 0], seconds: 0.0, span };
    let sequences = vec![Sequence { name: file.entry.name().to_owned(), frames: 1, span }];
    let decode = Box::new(move |_| Ok(vec![picture.clone()]));
    let mut asset = Asset::new(file, Content::Pictures(Gallery { sequences, decode }));
    (asset.info.width, asset.info.height) = (Some(width), Some(height));
    Ok(asset)
}

pub(crate) fn load_wav(file: &File) -> Result<Asset> {
    let bytes = file.contents.read_all()?.into_owned();
    let wav = Wav::parse(&bytes)?;
    let mut asset = Asset::new(file, Content::Sound(bytes));
    asset.notices.extend(wav.warnings.iter().map(Notice::from));
    let Wav { encoding, channels, sample_rate, bits_per_sample, .. } = wav;
    let seconds = wav.seconds();
    asset.info.sound =
        Some(SoundInfo { encoding, channels, sample_rate, bits_per_sample, seconds });
    Ok(asset)
}
