//! The page, the site's other files, and the source's listings and files.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use mime_guess::mime::APPLICATION_OCTET_STREAM;
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;

use super::guards;
use super::root::Root;
use super::site::Site;
use crate::failure::{Failure, Result};

const INDEX: &str = "index.html";
const CHUNK: usize = 256 << 10;

struct Served {
    site: Site,
    source: Option<Root>,
}

type Shared = State<Arc<Served>>;
type Answer<T> = std::result::Result<T, Fault>;

pub fn router(site: Site, source: Option<Root>) -> Result<Router> {
    let served = Served { site, source };
    served.page().map_err(|_| Failure::File(format!("the site has no usable {INDEX}")))?;
    let source = Router::new()
        .route("/source/list", get(list))
        .route("/source/list/", get(list))
        .route("/source/list/{*path}", get(list))
        .route("/source/file/{*path}", get(file))
        .layer(middleware::map_response(guards::sandbox));
    let routes = Router::new().merge(source).fallback(site_file);
    Ok(routes.layer(middleware::from_fn(guards::admit)).with_state(Arc::new(served)))
}

async fn list(served: Shared, uri: Uri) -> Answer<impl IntoResponse> {
    let names = names(&uri)?;
    on_disk(served, move |served| served.source()?.list(&names[2..])).await.map(Json)
}

async fn file(served: Shared, mut request: Request) -> Answer<Response> {
    let names = names(request.uri())?;
    let find = move |served: &Served| {
        let path = served.source()?.file(&names[2..])?;
        Ok((path.metadata()?.len(), path))
    };
    let (size, path) = on_disk(served, find).await?;
    let range = request.headers_mut().remove(header::RANGE);
    let range = range.and_then(|range| one_range(range, size));
    request.headers_mut().extend(range.map(|range| (header::RANGE, range)));
    let file = ServeFile::new_with_mime(path, &APPLICATION_OCTET_STREAM);
    Ok(file.with_buf_chunk_size(CHUNK).try_call(request).await?.map(Body::new))
}

/// `ServeFile` refuses what HTTP answers with the whole file: more than one range, a unit that is
/// not known, and more last bytes than there are. It also gives an empty file a first byte.
fn one_range(range: HeaderValue, size: u64) -> Option<HeaderValue> {
    let (first, last) = range.to_str().ok()?.strip_prefix("bytes=")?.split_once('-')?;
    match (first, last.parse::<u64>()) {
        _ if last.contains(',') || size == 0 => None,
        ("", Ok(length)) if length > size => Some(HeaderValue::from_static("bytes=0-")),
        _ => Some(range),
    }
}

async fn site_file(served: Shared, uri: Uri) -> Answer<Response> {
    let names = names(&uri)?;
    let Some(name) = names.last().filter(|_| names != [INDEX]) else {
        return Ok(Html(on_disk(served, Served::page).await?).into_response());
    };
    let kind =
        [(header::CONTENT_TYPE, mime_guess::from_path(name).first_or_octet_stream().to_string())];
    Ok((kind, on_disk(served, move |served| served.site.read(&names)).await?).into_response())
}

/// Each is decoded by itself, so that an encoded slash does not part two.
fn names(uri: &Uri) -> io::Result<Vec<String>> {
    let names = uri.path().split('/').filter(|name| !name.is_empty());
    let names = names.map(|name| percent_decode_str(name).decode_utf8().map(String::from));
    names.map(|name| name.map_err(|_| ErrorKind::NotFound.into())).collect()
}

/// Off the thread that answers, so that a slow disk holds up no other request.
async fn on_disk<T: Send + 'static>(
    State(served): Shared,
    work: impl FnOnce(&Served) -> io::Result<T> + Send + 'static,
) -> Answer<T> {
    Ok(tokio::task::spawn_blocking(move || work(&served)).await.map_err(io::Error::from)??)
}

impl Served {
    fn source(&self) -> io::Result<&Root> {
        self.source.as_ref().ok_or(ErrorKind::NotFound.into())
    }

    /// The site's page, told what is mounted.
    fn page(&self) -> io::Result<String> {
        let mut page = String::from_utf8_lossy(&self.site.read(&[INDEX.into()])?).into_owned();
        let tag = match &self.source {
            Some(Root { name, is_folder, .. }) => {
                let (name, kind) = (escaped(name), if *is_folder { "folder" } else { "file" });
                format!(r#"<meta name="served" content="{name}" data-kind="{kind}">"#)
            }
            None => r#"<meta name="served" content="">"#.to_owned(),
        };
        page.insert_str(page.find("</head>").ok_or(ErrorKind::InvalidData)?, &tag);
        Ok(page)
    }
}

fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(text.to_owned(), |text, (sign, entity)| text.replace(*sign, entity))
}

struct Fault(io::Error);

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Fault {
    /// Only what is not there is "not found": a server that is out of handles must not say so.
    fn into_response(self) -> Response {
        use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound, PermissionDenied};
        refusal(match self.0.kind() {
            NotFound | NotADirectory | InvalidFilename | InvalidInput => StatusCode::NOT_FOUND,
            PermissionDenied => StatusCode::FORBIDDEN,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        })
    }
}

pub fn refusal(status: StatusCode) -> Response {
    (status, format!("{status}\n")).into_response()
}
