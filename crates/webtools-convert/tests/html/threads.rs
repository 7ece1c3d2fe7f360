//! Who said what, and when.

use webtools_convert::Format;

use crate::{PROSE, convert};

fn thread(posts: impl Iterator<Item = String>) -> String {
    let html = format!(
        "<title>Gauge sticks at low water</title><nav><a href=/>Home</a></nav><main>\
         <h1>Gauge sticks at low water</h1><div class=thread>{}</div></main>\
         <footer>All rights reserved</footer>",
        posts.collect::<String>()
    );
    convert(&html, Format::Auto).content
}

#[track_caller]
fn check_order(content: &str, parts: impl IntoIterator<Item = String>) {
    let mut rest = content;
    for part in parts {
        let (_, after) =
            rest.split_once(&part).unwrap_or_else(|| panic!("no {part:?} in:\n{content}"));
        rest = after;
    }
}

#[test]
fn each_post_keeps_its_author_and_date() {
    let templates = [
        "<div class=post><div class=head><a class=username href=/u/#>pilot_#</a></div>\
         <div><time>2026-03-0#</time></div><div class=body><p>Reply #. …</div><a href=/r>Quote</a></div>",
        "<table class=message><tr><td><div><a href=/member.php?u=#>pilot_#</a></div>\
         <div>Joined: 2011-01-01</div><td><div class=postdate>2026-03-0#, 09:15</div>\
         <div class=text>Reply #. …</div></table>",
        "<article class=reply><header><h3 class=author>pilot_#</h3><p class=date>2026-03-0#</header>\
         <p>Reply #. …</article>",
    ];
    for template in templates {
        let post = |n: u32| template.replace('#', &n.to_string()).replace('…', PROSE);
        let parts = |n| [format!("pilot_{n}"), format!("2026-03-0{n}"), format!("Reply {n}.")];
        check_order(&thread((1..6).map(post)), (1..6).flat_map(parts));
    }
}

#[test]
fn an_answer_keeps_its_score_its_standing_and_its_comments() {
    let answer = |n: u32| {
        let accepted = if n == 2 { "accepted-answer" } else { "" };
        format!(
            "<div class='answer {accepted}'><div class=vote-count>{n}7</div><div class=body>\
             <p>Answer {n}. {PROSE}</div><div class=user-info><a href=/users/{n}>pilot_{n}</a></div>\
             <ul class=comments-list><li class=comment><span>This fails on gauge {n} in frost.</span> \
             <a class=comment-user href=/users/1{n}>clerk_{n}</a></ul></div>"
        )
    };
    let content = thread((1..4).map(answer));
    let parts = |n| {
        let said = [format!("Answer {n}."), format!("pilot_{n}"), format!("gauge {n} in frost")];
        [format!("Score: {n}7")].into_iter().chain(said).chain([format!("clerk_{n}")])
    };
    check_order(&content, (1..4).flat_map(parts));
    check_order(&content, ["clerk_1", "Accepted answer", "Answer 2."].map(String::from));
    assert_eq!(content.matches("Accepted answer").count(), 1);
}

#[test]
fn an_issue_keeps_its_state() {
    let comment = |n| {
        format!(
            "<div class=comment><div><a class=author href=/u/{n}>pilot_{n}</a></div>\
             <div class=comment-body><p>Comment {n}. {PROSE}</div></div>"
        )
    };
    let state = "<div><span class=state>Closed</span></div>".to_owned();
    let content = thread([state].into_iter().chain((1..4).map(comment)));
    check_order(&content, ["Closed", "pilot_1", "Comment 1.", "pilot_3"].map(String::from));
}
