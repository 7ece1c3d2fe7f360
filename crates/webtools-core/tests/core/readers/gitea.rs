//! Where Gitea's and Forgejo's servers differ from the one that `gitea_server` reads.

use serde_json::json;
use testkit::Reply;

use super::github::issue;
use super::{PLAIN, Web, plain};

#[tokio::test]
async fn a_list_is_paged_by_its_count_unless_the_server_ignores_that() {
    let comment = |body| {
        let imported =
            json!([{"id": 1, "body": body, "user": {"login": "Ghost"}, "original_author": "mate"}]);
        Reply::json(imported).header("x-total-count", "2")
    };
    let web = Web::of([
        (
            "codeberg.org/api/v1/repos/o/paged/issues/1/comments?limit=100&page=2",
            comment("Second."),
        ),
        ("codeberg.org/api/v1/repos/o/paged/issues/1/comments*", comment("First.")),
        ("codeberg.org/api/v1/repos/o/deaf/issues/1/comments*", comment("First.")),
        ("codeberg.org/api/*", Reply::json(issue(2))),
    ])
    .await;
    let first = "day 30.\n\n## mate · undated\n\n> First.\n";
    let paged = web.read("codeberg.org/o/paged/issues/1").await.content;
    assert!(paged.ends_with(&format!("{first}\n## mate · undated\n\n> Second.\n")), "{paged}");
    assert!(web.read("codeberg.org/o/deaf/issues/1").await.content.ends_with(first));
}

#[tokio::test]
async fn a_newer_server_has_one_diff_for_a_comparison() {
    let commit =
        |sha, parent| json!({"sha": sha, "parents": [{"sha": parent}], "commit": {"message": sha}});
    let diff = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new\n";
    for commits in
        [[commit("bb", "aa"), commit("aa", "00")], [commit("aa", "00"), commit("bb", "aa")]]
    {
        let web = Web::of([
            (
                "codeberg.org/api/v1/repos/o/r/compare/a...b",
                Reply::json(json!({"commits": commits})),
            ),
            ("codeberg.org/o/r/compare/a...b.diff", Reply::text(diff)),
        ])
        .await;
        let text = web.read("codeberg.org/o/r/compare/a...b").await.content;
        assert!(text.contains("- aa · aa\n- bb · bb\n\n## Diff · 1 file · +1 -1\n"), "{text}");
    }
}

#[tokio::test]
async fn a_branch_does_not_stand_for_a_tag_of_its_name() {
    let item = json!({"type": "file", "name": "a", "path": "a", "html_url": "https://codeberg.org/o/r/src/branch/v1/a"});
    let web =
        Web::of([("codeberg.org/api/*", Reply::json(json!([item]))), ("codeberg.org/*", plain())])
            .await;
    assert_eq!(web.read("codeberg.org/o/r/src/tag/v1").await.content, PLAIN);
    assert!(web.read("codeberg.org/o/r/src/branch/v1").await.content.contains("## Files"));
}
