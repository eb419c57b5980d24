//! Sounds and pictures in formats that belong to no one game.

use hexcavate_core::{Result, Wav};
use hexcavate_vfs::File;

use crate::info::SoundInfo;
use crate::{Asset, Content, Notice, picture};

#[inline(never)]
pub(crate) fn load_jpeg(file: &File) -> Result<Asset> {
    file.parse(picture::decode).map(|it| Asset::still(file, it.width, it.height, it.rgba))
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
