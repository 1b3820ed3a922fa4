//! Reads a request's body, within a size and a time.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use futures_util::StreamExt;

use super::{Refusal, refusal};

const TIMEOUT: Duration = Duration::from_secs(60);

pub async fn read(body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let too_large =
        || refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the limit is {limit} bytes"));
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let reading = async {
        let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            bytes.extend_from_slice(
                &chunk.map_err(|_| refusal(StatusCode::BAD_REQUEST, "the body broke off"))?,
            );
            if bytes.len() > limit {
                return Err(too_large());
            }
        }
        Ok(bytes)
    };
    tokio::time::timeout(TIMEOUT, reading).await.map_err(|_| {
        refusal(StatusCode::REQUEST_TIMEOUT, format!("the body took more than {TIMEOUT:?}"))
    })?
}
