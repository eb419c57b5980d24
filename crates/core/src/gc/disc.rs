//! A disc's file system, whichever container the disc comes in.

use std::rc::Rc;

use super::boot::{self, APPLOADER, BI2, HEADER};
use super::{Dol, fst, wii};
use crate::archive::claim_contents;
use crate::error::warn;
use crate::read::Input;
use crate::{Archive, Error, Layer, Member, Result, Source, Span};

pub(crate) const TGC_MAGIC: &[u8] = &[0xae, 0x0f, 0x38, 0xa2];

/// What a container holds.
pub(crate) struct Image {
    /// The flat disc, or a Wii disc's game partition.
    pub(super) disc: Rc<dyn Source>,
    pub(super) is_decrypted: bool,
    /// A Wii disc's other partitions, and the names of their folders.
    pub(super) partitions: Vec<(String, Rc<dyn Source>)>,
    /// The container's size, if it should be longer.
    pub(super) cut_at: Option<u64>,
}

impl Image {
    pub(crate) fn flat(disc: Rc<dyn Source>) -> Self {
        Self { disc, is_decrypted: false, partitions: Vec::new(), cut_at: None }
    }

    /// From a container that should reach `end`.
    pub(super) fn expecting(self, container: &dyn Source, end: u64) -> Self {
        Self { cut_at: (container.size() < end).then(|| container.size()), ..self }
    }

    pub(crate) fn open(self) -> Result<Archive> {
        let Directory { members, faults, .. } =
            read_directory(Input::untraced(&*self.disc), self.is_decrypted)?;
        let mut archive = Archive::plain(self.disc, members);
        for fault in faults {
            let message = || format!("a file of sys/ is left out: {}", fault.cause());
            warn(&mut archive.warnings, fault.offset().unwrap_or(0), message);
        }
        if let Some(size) = self.cut_at {
            let message = || "the image is cut short, so some files may not open".to_owned();
            warn(&mut archive.warnings, size, message);
        }
        wii::add_partitions(&mut archive, self.partitions);
        Ok(archive)
    }

    pub(crate) fn layer(&self) -> Layer {
        let is_decrypted = self.is_decrypted;
        Layer::decoded(self.disc.clone(), move |input| {
            let Directory { members, first_file, faults } = read_directory(input, is_decrypted)?;
            claim_contents(input, &members[first_file..])?;
            faults.into_iter().next().map_or(Ok(()), Err)
        })
    }
}

/// The disc in a container and the container itself; or, if the disc is out of reach, why.
pub(super) fn layers(
    stored: Rc<dyn Source>,
    image: Result<Image>,
    read_container: fn(Input<'_>) -> Result<()>,
) -> Vec<Layer> {
    let about = "The container that the disc is stored in.";
    match image {
        Ok(image) => vec![image.layer(), Layer::new(Layer::STORED, about, stored, read_container)],
        Err(error) => {
            let parser = move |input: Input<'_>| read_container(input).and(Err(error.clone()));
            vec![Layer::decoded(stored, parser)]
        }
    }
}

pub(super) struct Directory {
    pub(super) members: Vec<Member>,
    /// Where the members of `sys/` end.
    first_file: usize,
    /// What is wrong with the parts that the game's files can do without.
    faults: Vec<Error>,
}

pub(super) fn read_directory(input: Input<'_>, is_decrypted: bool) -> Result<Directory> {
    let head = input.source.read(Span::new(0, 0x20))?;
    let boot = boot::read_header(input);
    if boot::is_wii(&head) && !is_decrypted {
        return Err(wii::refusal(boot.is_ok_and(|boot| boot.is_nkit)));
    }
    let boot = boot?;
    let trace = input.trace;
    let whole = Span::between(APPLOADER, input.source.size().max(APPLOADER));

    trace.group("bi2", || boot::read_bi2(input, BI2.start))?;
    let apploader = trace.group("apploader", || boot::read_apploader(input, APPLOADER));
    let dol = trace.group("dol", || {
        boot.dol.check(whole)?;
        let dol = Dol::read_header(input, boot.dol.target)?;
        dol.claim_sections(input, boot.dol.target)?;
        Ok(Span::new(boot.dol.target, dol.size()))
    });
    let table = Span::new(boot.fst.target, boot.fst_size);
    let system = [
        ("boot.bin", Ok(HEADER)),
        ("bi2.bin", Ok(BI2)),
        ("apploader.img", apploader.map(|end| Span::between(APPLOADER, end))),
        ("main.dol", dol),
        ("fst.bin", Ok(table)),
    ];
    let (mut members, mut faults) = (vec![Member::folder("sys".to_owned(), None)], Vec::new());
    for (name, span) in system {
        match span {
            Ok(span) => members.push(Member::plain(name.to_owned(), Some(0), span)),
            Err(fault) => faults.push(fault),
        }
    }

    let first_file = members.len();
    members.push(Member::folder("files".to_owned(), None));
    boot.fst.check(whole)?;
    trace.group("fst", || {
        fst::read(input, table, Some(boot.unit), &mut members, Some(first_file))
    })?;
    Ok(Directory { members, first_file, faults })
}

pub(crate) fn refuse_tgc<T>() -> Result<T> {
    let cause = "this is a TGC, a small disc inside a demo disc, which is not supported; \
        convert it to ISO with Dolphin";
    Err(Error::unsupported(0, cause))
}
