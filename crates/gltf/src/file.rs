//! The document, and the one buffer that its accessors and images lie in.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bytemuck::Pod;
use glam::{Quat, Vec3};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::Target;
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use hexcavate_core::ErrorKind;
use hexcavate_scene::limits::require;
use hexcavate_scene::{Error, Result, Transform};

/// Each material's picture is worked out anew, so many materials multiply one large texture.
pub(crate) const MOST_PIXELS: u64 = 1 << 28;
/// It is held whole, beside the scene that it is made from.
pub(crate) const MOST_BYTES: usize = 512 << 20;

#[derive(Default)]
pub(super) struct File {
    pub root: json::Root,
    buffer: Vec<u8>,
    /// By size and a hash of the pixels, since materials share textures.
    images: HashMap<([u32; 2], u64), Index<json::Image>>,
    /// Those of every material's picture, shared or not.
    pixels: u64,
}

pub(super) fn extras(value: serde_json::Value) -> Extras {
    serde_json::value::to_raw_value(&value).ok()
}

impl File {
    pub fn uses(&mut self, extension: &str) {
        if !self.root.extensions_used.iter().any(|name| name == extension) {
            self.root.extensions_used.push(extension.into());
        }
    }

    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<json::buffer::View> {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.root.push(json::buffer::View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Extras::default(),
        })
    }

    pub fn accessor<T: Pod>(
        &mut self,
        items: &[T],
        (component, shape): (ComponentType, Type),
        target: Option<Target>,
    ) -> Index<json::Accessor> {
        let count = size_of_val(items) / (component.size() * shape.multiplicity());
        let buffer_view = Some(self.view(bytemuck::cast_slice(items), target));
        self.root.push(json::Accessor {
            buffer_view,
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Extras::default(),
        })
    }

    pub fn bound(&mut self, accessor: Index<json::Accessor>, min: &[f32], max: &[f32]) {
        let accessor = &mut self.root.accessors[accessor.value()];
        (accessor.min, accessor.max) = (Some(min.into()), Some(max.into()));
    }

    pub fn image(
        &mut self,
        name: &str,
        size: [u32; 2],
        rgba: Vec<u8>,
    ) -> Result<Index<json::Image>> {
        self.pixels += rgba.len() as u64 / 4;
        require(self.pixels <= MOST_PIXELS, || {
            format!("the materials' pictures are over the limit of {MOST_PIXELS} pixels")
        })?;
        let key = (size, BuildHasherDefault::<DefaultHasher>::default().hash_one(&rgba));
        if let Some(&image) = self.images.get(&key) {
            return Ok(image);
        }
        let buffer_view = Some(self.view(&hexcavate_scene::png(size, &rgba), None));
        self.check_size()?;
        let image = self.root.push(json::Image {
            buffer_view,
            mime_type: Some(json::image::MimeType("image/png".into())),
            name: Some(name.to_owned()),
            uri: None,
            extensions: None,
            extras: Extras::default(),
        });
        self.images.insert(key, image);
        Ok(image)
    }

    pub fn node(&mut self, name: &str, transform: Transform) -> Index<json::Node> {
        let Transform { scale, rotation, translation } = transform;
        self.root.push(json::Node {
            name: Some(name.to_owned()),
            translation: (translation != Vec3::ZERO).then_some(translation.into()),
            rotation: (rotation != Quat::IDENTITY).then_some(UnitQuaternion(rotation.into())),
            scale: (scale != Vec3::ONE).then_some(scale.into()),
            ..json::Node::default()
        })
    }

    pub fn adopt(&mut self, parent: Index<json::Node>, child: Index<json::Node>) {
        self.root.nodes[parent.value()].children.get_or_insert_default().push(child);
    }

    pub fn check_size(&self) -> Result<()> {
        // What describes an accessor takes more room in memory than in the file.
        let size = self.buffer.len() + 256 * self.root.accessors.len();
        require(size <= MOST_BYTES, || {
            format!("the scene is over the limit of {} MiB for a GLB", MOST_BYTES >> 20)
        })
    }

    pub fn finish(mut self, nodes: Vec<Index<json::Node>>) -> Result<Vec<u8>> {
        self.check_size()?;
        let (name, extras) = (None, Extras::default());
        self.root.asset.generator = Some(concat!("Hexcavate ", env!("CARGO_PKG_VERSION")).into());
        if !nodes.is_empty() {
            let scene =
                json::Scene { nodes, name: None, extensions: None, extras: Extras::default() };
            self.root.scene = Some(self.root.push(scene));
        }
        let byte_length = self.buffer.len().into();
        if !self.buffer.is_empty() {
            self.root.push(json::Buffer { byte_length, name, uri: None, extensions: None, extras });
        }
        let mut text =
            self.root.to_vec().map_err(|cause| Error::new(ErrorKind::Limit, cause.to_string()))?;
        drop(self.root);
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
        let mut head = [b"glTF\x02\0\0\0size".as_slice(), &length(&text), b"JSON", &text].concat();
        // The buffer may be most of the memory, so it is not copied.
        let mut out = self.buffer;
        if !out.is_empty() {
            head.extend(length(&out).iter().chain(b"BIN\0"));
        }
        out.reserve_exact(head.len());
        out.extend_from_slice(&head);
        out.rotate_right(head.len());
        let size = length(&out);
        out[8..12].copy_from_slice(&size);
        Ok(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_counts_towards_the_limit_each_time_that_it_is_used() {
        let mut file = File { pixels: MOST_PIXELS - 8, ..File::default() };
        let mut add = || file.image("a", [2, 2], vec![0; 16]).map_err(|it| it.to_string());
        assert_eq!(add().unwrap(), add().unwrap());
        assert!(add().unwrap_err().contains("limit of 268435456 pixels"));
    }
}
