//! The loader worker's half: the explorer, over files that the page supplies.

use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Result, Source};
use hexcavate_document::out_of_line;
use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_vfs::{HostEntry, HostFile, HostFolder, HostKind, Mount, Pending, join};
use js_sys::{Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

#[wasm_bindgen(typescript_custom_section)]
const HOST_TYPES: &str = r#"
export interface Host {
  list(mount: number, path: string): Promise<{ folders: string[], files: string[] }>;
  open(mount: number, path: string): Promise<{ size: number }>;
  read(file: { size: number }, start: number, length: number): Uint8Array;
  fetchPart(family: string): Promise<unknown> | undefined;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    #[derive(Clone)]
    pub type Host;
    /// A `Blob`, or a file on a server.
    #[wasm_bindgen(typescript_type = "{ size: number }")]
    pub type Opened;
    #[wasm_bindgen(method, getter)]
    fn size(file: &Opened) -> f64;
    #[wasm_bindgen(method, catch)]
    async fn list(host: &Host, mount: usize, path: &str) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn open(host: &Host, mount: usize, path: &str) -> std::result::Result<JsValue, JsValue>;
    /// `None` if it is here already.
    #[wasm_bindgen(method, js_name = fetchPart)]
    fn fetch_part(host: &Host, family: &str) -> Option<Promise>;
    #[wasm_bindgen(method, catch)]
    fn read(
        host: &Host,
        file: &Opened,
        start: f64,
        length: usize,
    ) -> std::result::Result<Uint8Array, JsValue>;
}

fn io_error(thrown: JsValue) -> Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    Error::new(ErrorKind::Io, message.unwrap_or_else(|| format!("{thrown:?}")))
}

/// A file or folder that the page can reach.
struct Remote {
    host: Host,
    mount: usize,
    path: String,
}

#[derive(Deserialize)]
struct Names {
    folders: Vec<String>,
    files: Vec<String>,
}

impl HostFolder for Remote {
    fn list(&self) -> Pending<'_, Vec<HostEntry>> {
        Box::pin(async {
            let names = self.host.list(self.mount, &self.path).await.map_err(io_error)?;
            let Names { folders, files } =
                serde_wasm_bindgen::from_value(names).map_err(|error| io_error(error.into()))?;
            let child = |name: &str| {
                let path = join(&self.path, name);
                Rc::new(Self { host: self.host.clone(), mount: self.mount, path })
            };
            let folders = folders.into_iter().map(|name| (HostKind::Folder(child(&name)), name));
            let files = files.into_iter().map(|name| (HostKind::File(child(&name)), name));
            Ok(folders.chain(files).map(|(kind, name)| HostEntry { name, kind }).collect())
        })
    }
}

impl HostFile for Remote {
    fn open(&self) -> Pending<'_, Rc<dyn Source>> {
        Box::pin(async {
            let opened = self.host.open(self.mount, &self.path).await.map_err(io_error)?;
            Ok(OpenFile::shared(&self.host, opened.unchecked_into()))
        })
    }

    fn known_size(&self) -> Option<u64> {
        None
    }
}

struct OpenFile {
    host: Host,
    file: Opened,
    size: u64,
}

impl OpenFile {
    fn shared(host: &Host, file: Opened) -> Rc<dyn Source> {
        Rc::new(Self { host: host.clone(), size: file.size() as u64, file })
    }
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let bytes = self.host.read(&self.file, offset as f64, buffer.len()).map_err(io_error)?;
        if bytes.length() as usize != buffer.len() {
            return Err(Error::new(ErrorKind::Io, "the file ends sooner than it did").at(offset));
        }
        bytes.copy_to(buffer);
        Ok(())
    }
}

fn thrown(error: &Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    if error.kind() == ErrorKind::NotFound {
        thrown.set_name("NotFoundError");
    }
    thrown.into()
}

const PLAIN: Serializer =
    Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);

#[wasm_bindgen]
pub struct Loader(Rc<Session>, Host);

#[wasm_bindgen]
impl Loader {
    /// Mounts the host's sources, which have these names.
    pub async fn mount(host: Host, names: Vec<String>) -> std::result::Result<Loader, JsValue> {
        console_error_panic_hook::set_once();
        let mounts = names.into_iter().enumerate().map(|(mount, name)| Mount {
            name,
            folder: Rc::new(Remote { host: host.clone(), mount, path: String::new() }),
        });
        let (mounts, own_host) = (mounts.collect(), host.clone());
        let fetch = Rc::new(move |family: &str| -> Pending<'static, ()> {
            let arrival = host.fetch_part(family).map(JsFuture::from);
            Box::pin(async {
                match arrival {
                    Some(arrival) => arrival.await.map(drop).map_err(io_error),
                    None => Ok(()),
                }
            })
        });
        let explorer =
            Explorer::mount_fetching(mounts, fetch).await.map_err(|error| thrown(&error))?;
        Ok(Self(Rc::new(Session::new(explorer)), own_host))
    }

    /// Takes a `Request` and gives a `Reply`. Several can be under way at once.
    pub fn answer(&self, request: JsValue) -> Promise {
        let session = self.0.clone();
        future_to_promise(async move {
            let request = crate::tagged::read(&request, "verb")?;
            let reply = session.answer(request).await.map_err(|error| thrown(&error))?;
            Ok(reply.serialize(&PLAIN)?)
        })
    }

    /// Takes a `WriteRequest` and gives a `WriteReply`.
    pub fn write(&self, request: JsValue, attached: Option<Opened>) -> Promise {
        let attached = attached.map(|file| OpenFile::shared(&self.1, file));
        future_to_promise(out_of_line(write::answer(self.0.clone(), request, attached)))
    }

    /// Takes a `StudyRequest` and gives a `StudyReply`.
    pub fn study(&self, request: JsValue) -> Promise {
        future_to_promise(out_of_line(study::answer(self.0.clone(), request)))
    }
}

mod study {
    use super::{JsValue, PLAIN, Rc, Serialize, Session, thrown};

    pub(super) async fn answer(session: Rc<Session>, request: JsValue) -> Result<JsValue, JsValue> {
        let request = crate::tagged::read(&request, "verb")?;
        Ok(session.study(request).await.map_err(|error| thrown(&error))?.serialize(&PLAIN)?)
    }
}

mod write {
    use super::{JsValue, PLAIN, Rc, Serialize, Session, Source, thrown};

    pub(super) async fn answer(
        session: Rc<Session>,
        request: JsValue,
        attached: Option<Rc<dyn Source>>,
    ) -> Result<JsValue, JsValue> {
        let request = crate::tagged::read(&request, "verb")?;
        let reply = session.write(request, attached).await.map_err(|error| thrown(&error))?;
        Ok(reply.serialize(&PLAIN)?)
    }
}
