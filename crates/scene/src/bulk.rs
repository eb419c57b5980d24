//! A serde adapter that moves an array of plain values as one run of bytes.

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(items))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let bytes = <&[u8]>::deserialize(deserializer)?;
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(D::Error::custom("an array ends inside an element"));
    }
    Ok(bytemuck::pod_collect_to_vec(bytes))
}

/// The same, for a fixed number of arrays.
pub mod sets {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize)]
    #[serde(bound = "")]
    struct Borrowed<'a, T: Pod>(#[serde(with = "super")] &'a [T]);

    #[derive(Deserialize)]
    #[serde(bound = "")]
    struct Owned<T: Pod>(#[serde(with = "super")] Vec<T>);

    pub fn serialize<T: Pod, S: Serializer>(sets: &[Vec<T>], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(sets.iter().map(|set| Borrowed(set)))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>, const N: usize>(
        from: D,
    ) -> Result<[Vec<T>; N], D::Error> {
        let sets: Vec<_> = Vec::<Owned<T>>::deserialize(from)?.into_iter().map(|it| it.0).collect();
        sets.try_into().map_err(|_| D::Error::custom("the number of arrays is wrong"))
    }
}
