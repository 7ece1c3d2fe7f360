//! The converter against a stand-in for the service, on loopback.

use std::sync::Mutex;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use super::*;
use crate::Setting;

const TOKEN: &str = "secret-token";
const CONVERTED: &str =
    r##"{"success":true,"result":[{"format":"markdown","tokens":"2","data":"# Remote"}]}"##;
const DAMAGED_PDF: &str = "%PDF-1.7 and no more";

struct StandIn {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    async fn answering(status: u16, body: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let seen = Arc::clone(&requests);
        let reply = format!("HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{body}");
        tokio::spawn(async move {
            while let Ok((mut socket, _)) = listener.accept().await {
                let mut request = Vec::new();
                // A multipart body ends with its boundary and two dashes.
                while !request.ends_with(b"--\r\n")
                    && socket.read_buf(&mut request).await.unwrap() > 0
                {}
                seen.lock().unwrap().push(String::from_utf8_lossy(&request).into_owned());
                let _ = socket.write_all(reply.as_bytes()).await;
            }
        });
        Self { url, requests }
    }

    fn converter(&self) -> WorkersAiConverterBuilder {
        WorkersAiConverter::builder("acct1", TOKEN)
            .base_url(&self.url)
            .network(Network::new().no_proxy())
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn request(body: &str, content_type: &str, path: &str) -> ConvertRequest {
    let mut request = ConvertRequest::new(body);
    request.content_type = Some(content_type.into());
    request.url = Some(format!("https://example.com/private/{path}"));
    request
}

#[tokio::test]
async fn a_page_is_uploaded_with_its_host_and_charset_but_not_its_path() {
    let service = StandIn::answering(200, CONVERTED).await;
    let converter = service.converter().build().unwrap();
    let page = request("<p>Tides", "text/html; charset=utf-8", "a");
    assert_eq!(converter.convert(page).await.unwrap().content, "# Remote");
    let sent = service.take_requests().concat();
    for expected in [
        "POST /client/v4/accounts/acct1/ai/tomarkdown HTTP/1.1",
        "authorization: Bearer secret-token",
        "name=\"files\"; filename=\"file.html\"\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<p>Tides",
        "name=\"conversionOptions\"\r\n\r\n{\"html\":{\"hostname\":\"example.com\"}}",
    ] {
        assert!(sent.contains(expected), "{expected} is not in {sent}");
    }
    assert!(!sent.contains("private"));
}

#[tokio::test]
async fn only_what_the_service_reads_is_sent_and_under_its_true_name() {
    let service = StandIn::answering(200, CONVERTED).await;
    let converter = service.converter().build().unwrap();
    let zip = format!("PK\x03\x04{:26}[Content_Types].xml", "");
    let as_text = ConvertRequest { format: Format::Text, ..request("<p>a", "text/html", "a") };
    let cases = [
        (request(DAMAGED_PDF, "text/html", "a"), Some("file.pdf")),
        (request(&zip, "application/vnd.ms-excel.sheet.macroEnabled.12", "a"), Some("file.xlsm")),
        (request(&zip, "application/zip", "a.DOCX?v=1"), Some("file.docx")),
        (request(&zip, "application/zip", "a.pptx"), None),
        (request("{}", "application/json", "a"), None),
        (as_text, None),
    ];
    for (request, name) in cases {
        let _ = converter.convert(request.clone()).await;
        let sent = service.take_requests().concat();
        let sent_name = sent.split("filename=\"").nth(1).and_then(|rest| rest.split('"').next());
        assert_eq!(sent_name, name, "{request:?}");
    }
}

#[cfg(feature = "documents")]
#[tokio::test]
async fn as_a_fallback_it_gets_only_what_fails_locally() {
    let service = StandIn::answering(200, CONVERTED).await;
    let converter = service.converter().fallback_for(LocalConverter::new()).build().unwrap();
    assert_eq!(
        converter.convert(request("<p>Tides", "text/html", "a")).await.unwrap().content,
        "Tides"
    );
    assert!(service.take_requests().is_empty());
    assert_eq!(
        converter.convert(ConvertRequest::new(DAMAGED_PDF)).await.unwrap().content,
        "# Remote"
    );

    let down = StandIn::answering(503, "").await;
    let converter = down.converter().fallback_for(LocalConverter::new()).build().unwrap();
    let error = converter.convert(ConvertRequest::new(DAMAGED_PDF)).await.unwrap_err();
    assert!(error.is_retryable() && error.message().contains("damaged"), "{error}");
    assert!(std::error::Error::source(&error).unwrap().to_string().contains("503"));
}

#[tokio::test]
async fn each_failure_says_what_happened_and_never_shows_the_token() {
    let endless = " ".repeat(50_000_001);
    let cases = [
        (
            401,
            r#"{"errors":[{"message":"bad secret-token"}]}"#,
            false,
            "401 Unauthorized: bad [token]",
        ),
        (429, "", true, "429 Too Many Requests"),
        (502, "<h1>Bad gateway</h1>", true, "502 Bad Gateway: no reason given"),
        (302, "", false, "302 Found"),
        (200, r#"{"result":[{"format":"error","error":"too odd"}]}"#, false, "the file: too odd"),
        (200, r#"{"result":[{"format":"markdown","data":" "}]}"#, false, "no text"),
        (200, r#"{"result":[]}"#, true, "no conversion"),
        (200, &endless, false, "more than 50000000 bytes"),
    ];
    for (status, body, retryable, words) in cases {
        let converter = StandIn::answering(status, body).await.converter().build().unwrap();
        let error = converter.convert(ConvertRequest::new(DAMAGED_PDF)).await.unwrap_err();
        assert_eq!(
            (error.code(), error.is_retryable()),
            (FetchErrorCode::ConversionFailed, retryable),
            "{error}"
        );
        assert!(error.message().contains(words), "{error}");
        assert!(!format!("{error:?} {converter:?}").contains(TOKEN));
    }
}

#[tokio::test]
async fn requests_go_through_the_proxy() {
    let (service, proxy) =
        (StandIn::answering(500, "").await, StandIn::answering(200, CONVERTED).await);
    let converter = service.converter().network(Network::new().proxy(&proxy.url)).build().unwrap();
    assert_eq!(
        converter.convert(ConvertRequest::new(DAMAGED_PDF)).await.unwrap().content,
        "# Remote"
    );
    assert!(proxy.take_requests()[0].starts_with(&format!("POST {}/client/", service.url)));
}

#[test]
fn a_bad_setting_is_an_error_at_build() {
    let cases = [
        (WorkersAiConverter::builder("../a", TOKEN), Setting::Credentials),
        (WorkersAiConverter::builder("a", " "), Setting::Credentials),
        (WorkersAiConverter::builder("a", "secret-token\nb"), Setting::Credentials),
        (WorkersAiConverter::builder("a", TOKEN).base_url("ftp://a.test"), Setting::BaseUrl),
        (WorkersAiConverter::builder("a", TOKEN).base_url("https://a.test?b"), Setting::BaseUrl),
    ];
    for (builder, setting) in cases {
        assert!(!format!("{builder:?}").contains(TOKEN));
        let error = builder.build().unwrap_err();
        assert_eq!(error.setting(), setting);
        assert!(!error.to_string().contains(TOKEN));
    }
}
