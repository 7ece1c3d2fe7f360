//! Listings, diffs and signatures.

use crate::check;

#[test]
fn a_diff_keeps_its_signs() {
    let diff = "```diff\n a\n-b\n+c\n```";
    check(&[
        (
            "<pre><span class=line>a</span>\n<span class='line remove'>b</span>\n<span class='line add'>c</span></pre>",
            diff,
        ),
        ("<pre>a\n<del>b</del>\n<ins>c</ins></pre>", diff),
        ("<pre><div>a</div><div data-diff=->b</div><div data-diff=+>c</div></pre>", diff),
        (
            "<div class=diff><div class=line>a</div><div class=line-removed>b</div><div class=line-added>c</div></div>",
            diff,
        ),
        (
            "<table><tr><td class=line-num>1<td><td><code>a</code><tr><td class=line-num>2<td>-<td><code>b</code>\
             <tr><td class=line-num>2<td><i data-type-marker=+></i><td><code>c</code></table>",
            diff,
        ),
        (
            "<table><tr><td class=blob-num>1<td class=blob-code>a<td class=blob-num>1<td class=blob-code>a\
             <tr><td class=blob-num>2<td class=blob-code>b<td class=blob-num>2<td class=blob-code>c</table>",
            diff,
        ),
        ("<pre>x = <del>1</del><ins>2</ins>;</pre>", "```diff\n-x = 1;\n+x = 2;\n```"),
        (
            "<pre> a\n<span class=gd>-b</span>\n<span class=gi>+c</span></pre>",
            "```\n a\n-b\n+c\n```",
        ),
    ]);
}

#[test]
fn source_in_many_elements_is_one_fence() {
    let fence = "```\na | b\n  7\n```";
    check(&[
        ("<pre><code>a | b</code><code>  7</code></pre>", fence),
        ("<pre><a href=#L1>1</a>a | b\n<span id=n2>2</span>  <a href=#7>7</a></pre>", fence),
        ("<div class=fragment><div class=line>a | b</div>\n<div class=line>  7</div></div>", fence),
        ("<div class=source><div><code>a | b</code></div><div><code>  7</code></div></div>", fence),
        (
            "<table><tr><td data-line-number=1><td><code>a | b\n</code><tr><td data-line-number=2><td><code>  7\n</code></table>",
            fence,
        ),
        (
            "<table><tr><td><a id=l1>1</a><td><pre>a | b</pre><tr><td><a id=l2>2</a><td><pre>  7</pre></table>",
            fence,
        ),
        ("<div class=gutter>1<br>2<br>3</div><pre>a | b\n  7</pre>", fence),
    ]);
}

#[test]
fn verse_data_and_generated_classes_mislead_no_one() {
    check(&[
        ("<pre><span class='fz ga gd mq'>a</span></pre>", "```\na\n```"),
        ("<ul><li class='nm nn no np'>a<li class='nm nn pq pr'>b</ul>", "- a\n- b"),
        ("<div class=poem><div class=line>a</div><div class=line>b</div></div>", "a\n\nb"),
        (
            "<table><tr><th>Code<th>Name<tr><td id=e1>1<td><code>EPERM</code></table>",
            "| Code | Name |\n|---|---|\n| 1 | `EPERM` |",
        ),
    ]);
}

#[test]
fn a_signature_in_a_table_is_one_line() {
    check(&[
        (
            "<table><tr><td>int Gate::lift<td>(<td>int&nbsp;<td><em>by</em>,<tr><td><td><td>char *<td>why\
             <tr><td><td>)<td>const</table>",
            "```\nint Gate::lift(int by, char * why) const\n```",
        ),
        ("<table><tr><td>void shut<td>(<td><td>)</table>", "```\nvoid shut()\n```"),
        (
            "<table><tr><td>Loss<td>(<td>12<td>)<tr><td>Tax<td><td>3<td></table>",
            "| Loss | ( | 12 | ) |\n|---|---|---|---|\n| Tax | | 3 | |",
        ),
    ]);
}

#[test]
fn what_was_masked_as_an_address_is_restored() {
    let mask = |text: &str| {
        text.bytes().fold("2a".to_owned(), |mask, it| format!("{mask}{:02x}", it ^ 0x2a))
    };
    let masked = |text| {
        format!(
            "<a href=/cdn-cgi/l/email-protection data-cfemail={}>[email protected]</a>",
            mask(text)
        )
    };
    check(&[
        (&format!("<pre>npm i {}</pre>", masked("gate@1.2")), "```\nnpm i gate@1.2\n```"),
        (&format!("<code>ssh {}</code>", masked("root@host")), "`ssh root@host`"),
        (
            &format!("<a href=/cdn-cgi/l/email-protection#{}>Write</a>", mask("a@example.com")),
            "[Write](mailto:a@example.com)",
        ),
        ("<span data-cfemail=2az>[email protected]</span>", "[email protected]"),
    ]);
}

#[test]
fn a_fold_in_a_listing_keeps_its_lines_and_loses_its_handle() {
    check(&[
        (
            "<pre><details><summary>fn a() {</summary>  b()</details>}</pre>",
            "```\nfn a() {\n  b()\n}\n```",
        ),
        (
            "<pre><details><summary class=hideme>Show 2 methods</summary>fn a() -> <a href=/u>u8</a>\n  \
         <span>where T: Sized</span></details></pre>",
            "```\nfn a() -> u8\n  where T: Sized\n```",
        ),
    ]);
}
