//! The numbers that an accessor leads to. An error is the end of a sentence about them.

use gltf_json::accessor::{ComponentType, Type};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Index};

pub(super) type Outcome<T> = Result<T, String>;

pub(super) struct Buffer {
    pub(super) root: json::Root,
    bytes: Vec<u8>,
    /// Its offset in the file.
    start: u64,
}

fn number(kind: ComponentType, is_normalised: bool, bytes: &[u8]) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (value, most) = match kind {
        ComponentType::F32 => return f32::from_bits(bits).into(),
        ComponentType::I8 => ((bits as i8).into(), 127.0),
        ComponentType::I16 => ((bits as i16).into(), 32767.0),
        _ => (f64::from(bits), f64::from(u32::MAX >> (32 - 8 * bytes.len()))),
    };
    if is_normalised { (value / most).max(-1.0) } else { value }
}

impl Buffer {
    pub(super) fn new(root: json::Root, bytes: &[u8], start: u64) -> Self {
        Self { root, bytes: bytes.to_vec(), start }
    }

    /// Also gives its stride, if it has one.
    pub(super) fn view(&self, index: Index<json::buffer::View>) -> Outcome<(&[u8], Option<usize>)> {
        let view = self.root.get(index).ok_or("are in a view that does not exist")?;
        if view.buffer.value() > 0 || self.root.buffers.first().is_none_or(|it| it.uri.is_some()) {
            return Err("are in another file; export one .glb that holds everything".into());
        }
        let [start, len] =
            [view.byte_offset.map_or(0, |it| it.0), view.byte_length.0].map(usize::try_from);
        let bytes =
            start.ok().zip(len.ok()).and_then(|(start, len)| self.bytes.get(start..)?.get(..len));
        Ok((bytes.ok_or("run past the end of the file")?, view.byte_stride.map(|it| it.0)))
    }

    fn accessor(
        &self,
        index: Index<json::Accessor>,
    ) -> Outcome<(&json::Accessor, ComponentType, Type)> {
        match self.root.get(index) {
            Some(
                own @ &json::Accessor { component_type: Valid(kind), type_: Valid(shape), .. },
            ) => Ok((own, kind.0, shape)),
            _ => Err("have an accessor that is missing, or of no known type".into()),
        }
    }

    pub(super) fn count(&self, index: Index<json::Accessor>) -> Outcome<usize> {
        Ok(self.accessor(index)?.0.count.0.min(u32::MAX.into()) as usize)
    }

    /// The offset in the file of its first element, its stride and an element's size.
    pub(super) fn place(&self, index: Index<json::Accessor>) -> Option<[u32; 3]> {
        let (own, kind, shape) = self.accessor(index).ok()?;
        let (view, size) = (self.root.get(own.buffer_view?)?, kind.size() * shape.multiplicity());
        let offsets = [view.byte_offset, own.byte_offset].map(|it| it.map_or(0, |it| it.0 as u32));
        let start = (self.start as u32).checked_add(offsets[0])?.checked_add(offsets[1])?;
        Some([start, view.byte_stride.map_or(size, |it| it.0) as u32, size as u32])
    }

    fn elements(
        &self,
        view: Index<json::buffer::View>,
        offset: u64,
        [count, size]: [usize; 2],
    ) -> Outcome<impl Iterator<Item = &[u8]>> {
        let (bytes, stride) = self.view(view)?;
        let (stride, rest) = (
            stride.unwrap_or(size),
            bytes.get(offset.min(u32::MAX.into()) as usize..).unwrap_or_default(),
        );
        let end =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        if stride < size || end > rest.len() {
            return Err("run past the end of their view".into());
        }
        Ok(rest.chunks(stride).take(count).map(move |it| &it[..size]))
    }

    /// The first `count` of its elements. Parts that one lacks are 1.
    pub(super) fn numbers(
        &self,
        index: Index<json::Accessor>,
        count: usize,
        width: usize,
    ) -> Outcome<Vec<f64>> {
        let (own, kind, shape) = self.accessor(index)?;
        let (parts, size) = (shape.multiplicity(), kind.size() * shape.multiplicity());
        if own.count.0 < count as u64 || parts != width && (parts, width) != (3, 4) {
            return Err("are too few, or have the wrong shape".into());
        }
        let mut numbers = vec![0.0; count * width];
        let mut set = |at: usize, element: &[u8]| {
            let values =
                element.chunks(kind.size()).map(|it| number(kind, own.normalized, it)).chain([1.0]);
            numbers
                .iter_mut()
                .skip(at.saturating_mul(width))
                .take(width)
                .zip(values)
                .for_each(|(own, value)| *own = value);
        };
        if let Some(view) = own.buffer_view {
            let offset = own.byte_offset.map_or(0, |it| it.0);
            self.elements(view, offset, [count, size])?
                .enumerate()
                .for_each(|(at, it)| set(at, it));
        }
        if let Some(json::accessor::sparse::Sparse { count: own, indices, values, .. }) =
            &own.sparse
        {
            let Valid(json::accessor::IndexComponentType(kind)) = indices.component_type else {
                return Err("have sparse indices of no known type".into());
            };
            let count = own.0.min(count as u64) as usize;
            let places =
                self.elements(indices.buffer_view, indices.byte_offset.0, [count, kind.size()])?;
            let values = self.elements(values.buffer_view, values.byte_offset.0, [count, size])?;
            places.zip(values).for_each(|(at, it)| set(number(kind, false, at) as usize, it));
        }
        match numbers.iter().all(|it| it.is_finite()) {
            true => Ok(numbers),
            false => Err("hold a value that is not a number".into()),
        }
    }

    pub(super) fn floats<const N: usize>(
        &self,
        index: Index<json::Accessor>,
        count: usize,
    ) -> Outcome<Vec<[f32; N]>> {
        let numbers = self.numbers(index, count, N)?;
        Ok(numbers.as_chunks::<N>().0.iter().map(|own| own.map(|it| it as f32)).collect())
    }
}
