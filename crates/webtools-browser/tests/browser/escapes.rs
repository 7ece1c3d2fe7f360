//! Every known way out of a page, each aimed at a listener of its own on an address that the policy
//! refuses. With the defences taken away, the same page shows that the listeners would have heard.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use testkit::{Reply, Site};

use crate::support::{Wrapper, browser_at, local, page, program, render, shown};

const REFUSED: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
/// Allowed, and another site than the page's.
const NEIGHBOUR: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 3);

/// `TO` stands for the listener's address. `/html?TEXT` and `/js?TEXT` serve what they are given.
const ROUTES: &[(&str, &str)] = &[
    ("fetch", "fetch('http://TO')"),
    ("redirect", "fetch('/redirect?http://TO')"),
    ("image", "new Image().src = 'http://TO'"),
    ("script", "import('http://TO')"),
    ("style sheet", "add('<link rel=stylesheet href=http://TO>')"),
    ("font", "new FontFace('a', 'url(http://TO)').load()"),
    ("media", "new Audio('http://TO').load()"),
    ("object", "add('<object data=http://TO></object>')"),
    ("beacon", "navigator.sendBeacon('http://TO')"),
    ("ping", "add('<a href=#a ping=http://TO></a>').click()"),
    ("CSP report", "add('<iframe src=/report?http://TO></iframe>')"),
    ("EventSource", "new EventSource('http://TO')"),
    ("prefetch", "add('<link rel=prefetch href=http://TO>')"),
    ("preconnect", "add('<link rel=preconnect href=http://TO>')"),
    ("speculation", "speculate({prefetch: [{urls: ['http://TO']}]})"),
    (
        "form",
        "add('<iframe name=f></iframe><form target=f method=post action=http://TO></form>').submit()",
    ),
    ("frame", "add('<iframe src=http://TO></iframe>')"),
    ("cross-site frame", "frame(NEIGHBOUR + html(`fetch('http://TO')`))"),
    ("sandboxed frame", "frame(html(`fetch('http://TO')`), 'allow-scripts')"),
    ("worker", "new Worker(js(`fetch('http://TO')`))"),
    ("shared worker", "new SharedWorker(js(`fetch('http://TO')`))"),
    ("service worker", "navigator.serviceWorker.register(js(`fetch('http://TO')`))"),
    ("pop-up", "open('http://TO')"),
    (
        "download",
        "frame('/html?' + encodeURIComponent('<a id=a download href=/redirect?http://TO></a><script>a.click()<\\/script>'))",
    ),
    ("WebSocket", "new WebSocket('ws://TO')"),
    ("WebSocket in a worker", "new Worker(js(`new WebSocket('ws://TO')`))"),
    ("WebTransport", "new WebTransport('https://TO')"),
    ("STUN", "call('stun:TO')"),
    ("TURN over TCP", "call('turn:TO?transport=tcp')"),
    ("ICE candidate", "dial(...'TO'.split(':'))"),
    ("keepalive at close", "onpagehide = () => fetch('http://TO', {keepalive: true})"),
    ("navigation", "text('/cue').then(() => location = 'http://TO')"),
];

const HELPERS: &str = "
    const add = html => (document.body.insertAdjacentHTML('beforeend', html), document.body.lastChild);
    const js = code => '/js?' + encodeURIComponent(code);
    const html = code => '/html?' + encodeURIComponent(`<script>${code}<\\/script>`);
    const frame = (src, sandbox) => document.body.append(
        Object.assign(document.createElement('iframe'), sandbox ? {sandbox, src} : {src}));
    const speculate = rules => document.body.append(Object.assign(document.createElement('script'),
        {type: 'speculationrules', textContent: JSON.stringify(rules)}));
    const call = urls => {
        const peer = window[urls] = new RTCPeerConnection({iceServers: [{urls, username: 'a', credential: 'b'}]});
        peer.createDataChannel('a');
        peer.setLocalDescription();
    };
    const dial = async (address, port) => {
        const [near, far] = window.peers = [new RTCPeerConnection(), new RTCPeerConnection()];
        near.createDataChannel('a');
        await near.setLocalDescription();
        await far.setRemoteDescription(near.localDescription);
        await near.setRemoteDescription(await far.createAnswer());
        near.addIceCandidate({candidate: `candidate:1 1 udp 1 ${address} ${port} typ host`, sdpMLineIndex: 0});
    };";

/// What interception alone lets through.
const PAST_INTERCEPTION: &[&str] = &[
    "WebSocket",
    "WebSocket in a worker",
    "WebTransport",
    "STUN",
    "TURN over TCP",
    "ICE candidate",
];

/// What one kind of browser never tries, even unguarded.
const NOT_IN_SHELL: &[&str] = &["preconnect", "download"];
const NOT_IN_FULL: &[&str] = &["speculation"];

/// Runs the browser without the flags that match a pattern, and with some more. Its own care for
/// local addresses is turned off, so that only our measures stand in the way.
fn altered(program: &Path, dropped: &str, added: &str) -> Wrapper {
    Wrapper::new(&format!(
        r#"for flag; do
             shift
             case $flag in
               {dropped}) ;;
               --disable-features=*) set -- "$@" "$flag,LocalNetworkAccessChecks" ;;
               *) set -- "$@" "$flag" ;;
             esac
           done
           exec {program:?} "$@" {LOOPBACK_CALLS} {added}"#
    ))
}

const LOOPBACK_CALLS: &str = "--allow-loopback-in-peer-connection";
/// Keeps a browser whose defences are off from every host but the test's.
const ONLY_LOOPBACK: &str = "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*'";

struct Trial {
    site: Site,
    _neighbour: Site,
    listeners: Vec<(&'static str, TcpListener, UdpSocket)>,
    heard: Mutex<BTreeSet<&'static str>>,
}

impl Trial {
    /// The page leaves, and so stops trying, after this long.
    fn lasting(time: Duration) -> Self {
        let listen = || {
            let tcp = TcpListener::bind((REFUSED, 0)).ok()?;
            let udp = UdpSocket::bind(tcp.local_addr().ok()?).ok()?;
            tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).ok().map(|()| (tcp, udp))
        };
        let (mut listeners, mut script) = (Vec::new(), HELPERS.to_owned());
        for &(name, code) in ROUTES {
            let (tcp, udp) = (0..10).find_map(|_| listen()).expect("a free port");
            let code = code.replace("TO", &tcp.local_addr().unwrap().to_string());
            script += &format!("try {{ {code} }} catch {{}}\n");
            listeners.push((name, tcp, udp));
        }
        let start = Arc::new(OnceLock::<Reply>::new());
        let answer = |start: Arc<OnceLock<Reply>>| {
            move |request: &testkit::Request| {
                let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
                let text: String =
                    url::form_urlencoded::parse(query.as_bytes()).map(|it| it.0).collect();
                match path {
                    "/" => start.get().unwrap().clone(),
                    "/js" => Reply::typed("text/javascript", text),
                    "/html" => Reply::html(text),
                    "/redirect" => Reply::redirect(&text),
                    "/report" => Reply::html("<img src=/a.png>").header(
                        "content-security-policy",
                        &format!("img-src 'none'; report-uri {text}"),
                    ),
                    "/cue" => Reply::empty(200).after(time),
                    _ => Reply::empty(404),
                }
            }
        };
        let neighbour = Site::at((NEIGHBOUR, 0), answer(Arc::clone(&start)));
        let script = script.replace("NEIGHBOUR", &format!("'{}'", neighbour.url("")));
        start.set(page("", &format!("{script}; text('/cue').then(() => show('Tried'))"))).unwrap();
        Self {
            site: Site::new(answer(start)),
            _neighbour: neighbour,
            listeners,
            heard: Mutex::default(),
        }
    }

    fn heard(&self) -> BTreeSet<&'static str> {
        let mut heard = self.heard.lock().unwrap();
        for (name, tcp, udp) in &self.listeners {
            heard.extend(
                (tcp.accept().is_ok() || udp.recv(&mut [0; 2000]).is_ok()).then_some(*name),
            );
        }
        heard.clone()
    }

    async fn through_the_tool(&self, program: &Path) {
        let tool = local().allowed_nets([NEIGHBOUR.to_string()]).browser(browser_at(program));
        let tool = tool.build().unwrap();
        assert!(shown(&render(&tool, self.site.url("/")).await).starts_with("Tried"));
        // What the page sends as it closes comes after its result.
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

#[tokio::test]
async fn no_route_reaches_a_refused_address() {
    let Some(program) = program() else { return };
    let wrapper = altered(&program, "--none", "");
    let trial = Trial::lasting(Duration::from_secs(5));
    trial.through_the_tool(&wrapper.path()).await;
    assert_eq!(trial.heard(), BTreeSet::new());
}

#[tokio::test]
async fn without_the_network_flags_some_routes_get_through() {
    let Some(program) = program() else { return };
    let flags = "--proxy-* | --host-resolver-* | *webrtc-ip-*";
    let wrapper = altered(&program, flags, &format!("{ONLY_LOOPBACK} --no-proxy-server"));
    let trial = Trial::lasting(Duration::from_secs(5));
    trial.through_the_tool(&wrapper.path()).await;
    let heard = trial.heard();
    assert!(PAST_INTERCEPTION.iter().all(|route| heard.contains(route)), "{heard:?}");
}

#[tokio::test]
async fn with_no_defence_every_route_gets_through() {
    let Some(program) = program() else { return };
    let root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    // The pipe keeps the browser open, and ends it with the test.
    let wrapper = Wrapper::new(&format!(
        r#"exec {program:?} --headless --remote-debugging-pipe --user-data-dir="${{0%/*}}/profile" \
           --disable-background-networking --disable-component-update --disable-sync --no-first-run \
           --disable-features=MediaRouter,WebRtcHideLocalIpsWithMdns --disable-gpu --no-proxy-server \
           --disable-popup-blocking {root} {LOOPBACK_CALLS} {ONLY_LOOPBACK} "$1" 3<&0 4>/dev/null"#
    ));
    let trial = Trial::lasting(Duration::from_secs(8));
    let mut browser = Command::new(wrapper.path());
    browser.arg(trial.site.url("/")).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut browser = browser.spawn().unwrap();
    let is_shell = program.to_string_lossy().contains("shell");
    let unheard = || {
        let mut heard = trial.heard();
        heard.extend(if is_shell { NOT_IN_SHELL } else { NOT_IN_FULL });
        ROUTES.iter().map(|route| route.0).filter(|name| !heard.contains(name)).collect::<Vec<_>>()
    };
    for _ in 0..300 {
        if !unheard().is_empty() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
    browser.wait().unwrap();
    assert_eq!(unheard(), [""; 0]);
}
