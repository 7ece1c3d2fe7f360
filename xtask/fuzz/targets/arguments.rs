//! A model's arguments are understood or refused, and the same whether or not they are a string.

#![no_main]

use serde_json::Value;
use webtools_core::fetch::{FetchErrorCode, FetchInput};
use webtools_core::search::{SearchErrorCode, SearchInput};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (fetch, search) = (FetchInput::from_arguments(text), SearchInput::from_arguments(text));
    match &fetch {
        Ok(input) => assert!(!input.url.is_empty() && input.url.trim() == input.url),
        Err(error) => assert_eq!(error.code(), FetchErrorCode::InvalidInput),
    }
    match &search {
        Ok(input) => assert!(!input.query.is_empty() && input.limit != Some(0)),
        Err(error) => assert_eq!(*error.code(), SearchErrorCode::InvalidInput),
    }
    if let Ok(parsed) = serde_json::from_str::<Value>(text) {
        assert_eq!(FetchInput::from_arguments(parsed.clone()).ok(), fetch.ok());
        assert_eq!(SearchInput::from_arguments(parsed).ok(), search.ok());
    }
});
