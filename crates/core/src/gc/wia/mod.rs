//! RVZ and its ancestor WIA: a disc in compressed chunks, with Wii partitions stored decrypted.

mod codec;
mod header;
mod junk;
mod space;

use std::rc::Rc;

use header::{Group, Header, Region};
pub(crate) use header::{RVZ_MAGIC, WIA_MAGIC};
use space::{Space, Store};

use super::disc::{self, Image};
use super::{boot, wii};
use crate::read::Input;
use crate::{Error, Layer, Result, SortOnKey, Source, Span};

fn groups(file: &dyn Source, header: &Header) -> Result<Vec<Group>> {
    header::read_groups(Input::untraced(&header.unpack(file, header.groups)?), header.is_rvz)
}

pub(crate) fn image(file: Rc<dyn Source>) -> Result<Image> {
    let input = Input::untraced(&*file);
    let header = Header::read(input)?;
    let regions = header::read_regions(Input::untraced(&header.unpack(&*file, header.regions)?))?;
    let store = Store::new(file.clone(), header.clone(), groups(&*file, &header)?);
    let disc = Space::disc(&store, regions);
    let image = match boot::is_wii(&header.disc_start) {
        true => wii_image(&store, &disc, header.read_partitions(input)?)?,
        false => Image::flat(Rc::new(disc)),
    };
    Ok(image.expecting(&*file, header.file_size))
}

fn wii_image(store: &Rc<Store>, disc: &Space, records: Vec<[Region; 2]>) -> Result<Image> {
    let table = wii::partition_table(disc)?;
    // A record gives where a partition's data starts, which is a little after the partition does.
    let kind_of = |regions: &[Region; 2]| {
        let before = table.iter().filter(|(offset, _)| *offset <= regions[0].span.start);
        before.max().map(|&(_, kind)| kind)
    };
    let mut partitions: Vec<(u32, Rc<dyn Source>)> = Vec::new();
    for regions in records {
        if let Some(kind) = kind_of(&regions) {
            partitions.push((kind, Rc::new(Space::partition(store, regions))));
        }
    }
    let Some(game) = partitions.iter().position(|(kind, _)| *kind == 0) else {
        let cause = "this Wii image holds no decrypted game partition; \
            make it anew with Dolphin from the original ISO";
        return Err(Error::unsupported(0xd8, cause));
    };
    let game = partitions.remove(game).1;
    let others = partitions.into_iter().map(|(kind, data)| (wii::partition_name(kind), data));
    Ok(Image { is_decrypted: true, partitions: others.collect(), ..Image::flat(game) })
}

fn read(input: Input<'_>) -> Result<()> {
    let header = Header::read(input)?;
    if *input.source.read(Span::new(header::END, 4))? == *b"NKIT" {
        input.claim("nkit_record", Span::between(header::END, header.regions.stored.start))?;
    }
    header.read_partitions(input)?;
    input.claim("regions", header.regions.stored)?;
    input.claim("groups", header.groups.stored)?;
    let spans = groups(input.source, &header)?.into_iter().map(|group| group.stored);
    let mut chunks: Vec<_> = (0..).zip(spans).filter(|(_, span)| span.len > 0).collect();
    // Equal chunks are stored once.
    chunks.sort_on_key(|(_, span)| span.start);
    chunks.dedup_by_key(|(_, span)| *span);
    input.trace.group("chunks", || input.claim_each("group", chunks))?;
    // Offsets are stored in words. Looking into these gaps would touch the whole file.
    let gaps = input.trace.gaps(Span::new(0, input.source.size()));
    let is_alignment = |gap: &Span| gap.len < 4 && gap.end().is_multiple_of(4);
    input.trace.group("alignment", || {
        gaps.into_iter().filter(is_alignment).for_each(|gap| input.trace.bulk("alignment", gap));
    });
    input.claim_padding()?;
    let (size, promised) = (input.source.size(), header.file_size);
    if size < promised {
        bail!(malformed, size, "the file is cut short: it should have {promised} bytes");
    }
    Ok(())
}

pub(crate) fn layers(file: Rc<dyn Source>) -> Vec<Layer> {
    let mut layers = disc::layers(file.clone(), image(file.clone()), read);
    let Ok(header) = Header::read(Input::untraced(&*file)) else { return layers };
    if let Ok(bytes) = header.unpack(&*file, header.regions) {
        let about = "The table of the disc's regions, unpacked.";
        let parser = |input: Input<'_>| header::read_regions(input).map(drop);
        layers.push(Layer::new("regions", about, Rc::new(bytes), parser));
    }
    if let Ok(bytes) = header.unpack(&*file, header.groups) {
        let about = "The table of where each chunk is stored, unpacked.";
        let parser = move |input: Input<'_>| header::read_groups(input, header.is_rvz).map(drop);
        layers.push(Layer::new("groups", about, Rc::new(bytes), parser));
    }
    layers
}
