//! Internal to Hexcavate: text, sounds and pictures in formats that belong to no one game.

pub mod picture;

use hexcavate_core::{Format, Result, Span, Wav, decode_text};
use hexcavate_document::{
    Compared, Context, Document, Family, Kind, Notice, Picture, Purpose, Support, Value, View,
    bytes_alone,
};
use hexcavate_vfs::File;

pub const FAMILY: Family = Family::new(
    "media",
    &[
        Support::new(&[Format::Jpeg, Format::Bmp], Kind::Image, &picture)
            .compared_by(Compared::View)
            .without_names()
            .self_contained(),
        Support::new(&[Format::Wav], Kind::Sound, &wav).without_names(),
        Support::new(&[Format::Text], Kind::Text, &text)
            .compared_by(Compared::Lines)
            .without_names(),
        Support::new(&[Format::Empty, Format::Psd, Format::Unknown], Kind::Other, &bytes_alone),
    ],
);

/// More text than this is for the hex pane.
const TEXT_SHOWN: u64 = 512 << 10;

pub async fn text(file: &File, cx: &Context) -> Result<Document> {
    let bytes = file.contents.read(Span::new(0, TEXT_SHOWN))?;
    let mut document = Document::of(View::Text(decode_text(&bytes).trim_end_matches('\0').into()));
    let note = "Only the start of this long text is shown here. The hex pane has it all.";
    let is_cut = file.contents.size() > TEXT_SHOWN && cx.purpose == Purpose::Page;
    document.notices.extend(is_cut.then(|| Notice::note(note)));
    Ok(document)
}

async fn picture(file: &File, cx: &Context) -> Result<Document> {
    let mut document = Document::default();
    if cx.wants_view() {
        let picture::Picture { width, height, rgba, .. } = file.parse(picture::decode)?;
        let whole = Span::new(0, file.contents.size());
        document.show_picture(file.entry.name(), Picture::still(width, height, rgba, whole));
    }
    Ok(document)
}

async fn wav(file: &File, _: &Context) -> Result<Document> {
    let bytes = file.contents.read_all()?.into_owned();
    let wav = Wav::parse(&bytes)?;
    let mut document = Document { view: View::Sound(bytes), ..Document::warning_of(&wav.warnings) };
    document.info.add("encoding", wav.encoding);
    document.fact("Encoding", format!("{}, {} bits", wav.encoding, wav.bits_per_sample));
    document.count("channels", "Channels", wav.channels);
    document.info.add("sample_rate", wav.sample_rate);
    document.fact("Sample rate", format!("{} Hz", Value::from(wav.sample_rate)));
    document.info.add("bits_per_sample", wav.bits_per_sample);
    document.info.add("seconds", wav.seconds());
    document.fact("Length", format!("{:.2} s", wav.seconds()));
    Ok(document)
}
