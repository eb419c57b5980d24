//! What a request must pass to reach a route, and what every answer carries.

use axum::extract::Request;
use axum::http::header::{self, HeaderName};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::routes::refusal;

const ALWAYS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "SAMEORIGIN"),
    // Another site must not learn that a file exists by loading it as a picture.
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub async fn admit(request: Request, next: Next) -> impl IntoResponse {
    let answer = if !is_for_this_machine(&request) {
        refusal(StatusCode::FORBIDDEN)
    } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
        ([(header::ALLOW, "GET, HEAD")], refusal(StatusCode::METHOD_NOT_ALLOWED)).into_response()
    } else {
        next.run(request).await
    };
    (ALWAYS, answer)
}

/// A user's file must never run as part of the explorer.
pub async fn sandbox(answer: Response) -> impl IntoResponse {
    ([(header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'")], answer)
}

/// Another site can point its own name at this machine, but cannot change what its pages send
/// here. Any port passes, since one may be forwarded.
fn is_for_this_machine(request: &Request) -> bool {
    let is_local = |host: &str| {
        let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = with_port.map_or(host, |(name, _)| name);
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
    };
    let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
    matches!(hosts[..], [host] if host.to_str().is_ok_and(is_local))
        && request.uri().authority().is_none_or(|authority| is_local(authority.as_str()))
}
