//! A BMG as a list of messages, and as the CSV that a translator works in.

use hexcavate_core::screen::write::replace_messages;
use hexcavate_core::screen::{self, Messages};
use hexcavate_core::{Error, ErrorKind, Result, decode_text};
use hexcavate_document::outline::counted;
use hexcavate_document::{
    Context, Document, Incoming, Listing, Message, Name, Purpose, Rewritten, Sort, View, Writer,
};
use hexcavate_vfs::{File, Pending};

pub(crate) async fn open(file: &File, cx: &Context) -> Result<Document> {
    let mut parsed = Messages::parse(&file.contents.read_all()?);
    let mut document = Document::despite(parsed.fault.take(), file, &cx.purpose)?;
    document.count("messages", "Messages", parsed.messages.len());
    if let Some(encoding) = parsed.encoding() {
        document.count("encoding", "Encoding", encoding.name());
    }
    let messages = parsed.messages;
    match cx.purpose {
        Purpose::Search => {
            let said =
                messages.iter().map(|it| (words(&it.text), it.span)).filter(|it| !it.0.is_empty());
            document.names.extend(said.map(|(text, span)| Name::new(Sort::Message, &text, span)));
        }
        Purpose::Export => {
            let files =
                move |stem: &str| Ok(vec![(format!("{stem}.csv"), to_csv(&messages).into_bytes())]);
            document.export_files = Some(Box::new(files));
        }
        _ => {
            let sent =
                |it: screen::Message| Message { id: it.id, text: it.text, span: it.span.into() };
            document.view = View::Messages(messages.into_iter().map(sent).collect());
        }
    }
    Ok(document)
}

/// As a player would read it, on one line.
fn words(text: &str) -> String {
    let plain = text.split('{').enumerate().map(|(place, part)| match part.split_once('}') {
        Some((_, after)) if place > 0 => after,
        _ => part,
    });
    Vec::from_iter(String::from_iter(plain).split_whitespace()).join(" ")
}

/// The mark tells a spreadsheet that it is UTF-8.
fn to_csv(messages: &[screen::Message]) -> String {
    let mut out = csv::Writer::from_writer(Vec::from("\u{feff}index,id,text\n"));
    for (index, message) in messages.iter().enumerate() {
        // A spreadsheet would take these for formulas, numbers or dates, and `{}` stands for nothing.
        let is_risky = message
            .text
            .trim_start()
            .starts_with(|it: char| it.is_ascii_digit() || "=+-@'".contains(it));
        let text = [if is_risky { "{}" } else { "" }, &message.text].concat();
        let id = message.id.map_or(String::new(), |it| it.to_string());
        out.write_record([index.to_string(), id, text]).expect("memory takes any write");
    }
    String::from_utf8(out.into_inner().unwrap_or_default()).unwrap_or_default()
}

fn from_csv(bytes: &[u8]) -> Result<Vec<(usize, String)>> {
    let refusal = |cause: String| Error::new(ErrorKind::Malformed, cause);
    let text = decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_start_matches(['\u{feff}', '\n']);
    // Spreadsheets in many countries put semicolons between the columns.
    let delimiter = text.bytes().find(|it| b",;\t".contains(it)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
    let headers = reader.headers().map_err(|error| refusal(error.to_string()))?.clone();
    let column = |name: &str| {
        let found = headers.iter().position(|it| it.trim().eq_ignore_ascii_case(name));
        found.ok_or_else(|| refusal(format!("its first row names no column \"{name}\"")))
    };
    let (columns, mut rows) =
        ([column("index")?, column("text")?], std::collections::BTreeMap::new());
    for record in reader.records() {
        let record = record.map_err(|error| refusal(error.to_string()))?;
        let ([index, text], line) =
            (columns.map(|at| &record[at]), record.position().map_or(0, |it| it.line()));
        if record.iter().all(|it| it.trim().is_empty()) {
            continue;
        }
        let number = index
            .trim()
            .parse()
            .map_err(|_| refusal(format!("on line {line}, \"{index}\" is no index")))?;
        if rows.insert(number, text.to_owned()).is_some() {
            return Err(refusal(format!("on line {line}, message {number} comes a second time")));
        }
    }
    Ok(rows.into_iter().collect())
}

pub(crate) struct Csv;

impl Writer for Csv {
    fn import<'a>(
        &self,
        file: &'a File,
        csv: &'a Incoming,
        _: &'a Context,
    ) -> Pending<'a, Rewritten> {
        Box::pin(async move {
            let rows = csv
                .contents
                .read_all()
                .and_then(|it| from_csv(&it))
                .map_err(|it| it.in_file(&csv.name))?;
            let (old, texts) =
                (file.contents.read_all()?, Vec::from_iter(rows.iter().map(|it| (it.0, &*it.1))));
            let bytes = replace_messages(&old, &texts)?;
            let [before, after] = [&*old, &bytes].map(|it| Messages::parse(it).messages);
            let changed =
                before.iter().zip(&after).filter(|(old, new)| old.text != new.text).count();
            let summary = format!("Changed {} of {}.", counted(changed, "message"), after.len());
            Ok(Rewritten { bytes, summary, ..Rewritten::default() })
        })
    }

    fn listing<'a>(&self, file: &'a File, _: &'a Context) -> Pending<'a, Listing> {
        Box::pin(async move {
            let Messages { messages, fault, .. } = Messages::parse(&file.contents.read_all()?);
            fault.map_or_else(|| Ok(Listing { text: to_csv(&messages), ..Listing::default() }), Err)
        })
    }
}
