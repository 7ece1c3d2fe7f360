//! Values that a page holds in controls and attributes, or leaves to its scripts.

use webtools_convert::Format;

use crate::{PROSE, article, check, convert};

#[test]
fn options_and_choices_say_which_can_be_had() {
    let countries: String = (0..90)
        .map(|n| format!("<option {}>Land {n}", if n == 7 { "selected" } else { "" }))
        .collect();
    check(&[
        (
            "<select><option value=''>Pick<option selected>S – $20<option disabled>L – $32</select>",
            "[Options: S – $20 (selected) · L – $32 (unavailable)]",
        ),
        (&format!("<select>{countries}</select>"), "[Options: Land 7 (selected) and 89 more]"),
        ("<p>Cleats <select name=sort><option>Price<option>Newest</select>", "Cleats"),
        ("<p>Amount <select><option>1<option>2<option>3+</select>", "Amount"),
        (
            "<input type=radio id=s checked hidden><label for=s>S</label><label><input type=radio disabled>M</label>",
            "S (selected) M (unavailable)",
        ),
        (
            "<button aria-pressed=false>Monthly</button><button aria-pressed=true>Yearly</button>",
            "Monthly Yearly (selected)",
        ),
        (
            "<button class=size>41</button><button class=size disabled>42</button>",
            "41 42 (unavailable)",
        ),
        ("<button disabled>Send</button>", "Send"),
    ]);
}

#[test]
fn fields_and_meters_give_their_values() {
    check(&[
        ("<p>Run <input readonly value='pip install a==2'>", "Run pip install a==2"),
        (
            "<p>Find <input value=tides><input type=hidden readonly value=token><textarea>Your text</textarea>",
            "Find",
        ),
        ("<textarea readonly>\nport = 1 &amp; 2</textarea>", "```\nport = 1 & 2\n```"),
        ("<p>Roof <progress value=73 max=100></progress>", "Roof 73%"),
        ("<p>Disk <meter value=0.25></meter>", "Disk 25%"),
        ("<p>Step <span role=progressbar aria-valuenow=2 aria-valuemax=5></span>", "Step 2 of 5"),
        ("<p>Roof 73% <progress value=73 max=100></progress>", "Roof 73%"),
    ]);
}

#[test]
fn an_attribute_stands_in_for_missing_text() {
    let digits: String = (0..10).map(|n| format!("<span>{n}</span>")).collect();
    check(&[
        ("<p>By <time datetime=2027-04-09></time> at noon", "By 2027-04-09 at noon"),
        (
            "<p>Posted <span title='4 March 2026, 09:15'>2 days ago</span>",
            "Posted 2 days ago (2026-03-04)",
        ),
        ("<p>On <time datetime=2026-03-04>4 March 2026</time>", "On 4 March 2026"),
        (
            "<p><span data-duration=2000 data-count=1,400>0</span> ships, <b data-target=98>0%</b> on time",
            "1,400 ships, **98%** on time",
        ),
        ("<p><span data-post-id=412 data-duration=20>0</span> likes", "0 likes"),
        (
            &format!("<p>From <span aria-label=$25>$<span>{digits}</span></span> a month"),
            "From $25 a month",
        ),
        (
            "<table><tr><th>a<th>b<tr><td title=Note>c<td title=Booked></table>",
            "| a | b |\n|---|---|\n| c | Booked |",
        ),
        ("<p>Copper <span><i class='fa fa-arrow-down'></i>2.4%</span>", "Copper ▼ 2.4%"),
        (
            "<p><button><i class=icon-arrow-up></i> 12%</button> <span><i class=icon-caret-up></i>12</span>",
            "12% 12",
        ),
    ]);
}

#[test]
fn stars_are_counted() {
    let row = |looks: [&str; 5], star: &str| {
        format!("<div class=rating>{}</div>", looks.map(|it| star.replace('#', it)).concat())
    };
    let (glyph, icon, drawing) =
        ("<span class='#'>★</span>", "<i class='#'></i>", "<svg fill=#><path d='M1 1'/></svg>");
    let two = row(["x1", "x1", "x2", "x2", "x2"], glyph);
    check(&[
        (&two, "2/5 stars"),
        (&(two.clone() + &row(["x1"; 5], glyph)), "2/5 stars\n\n5/5 stars"),
        (&row(["fa-star", "fa-star", "fa-star", "fa-star-half", "fa-star-o"], icon), "3.5/5 stars"),
        (&row(["gold", "gold", "gold", "gold", "grey"], drawing), "4/5 stars"),
        ("<div class=stars>★★★★★<div style='width:70%'>★★★★★</div></div>", "3.5/5 stars"),
        ("<p class='star-rating Three'></p>", "3/5 stars"),
        ("<span class=stars data-rating=4.2>★★★★★</span>", "4.2/5 stars"),
        (&format!("<div>{two} 2.3 (41)</div>"), "2.3 (41)"),
        (&row(["star first", "star", "star", "star", "star"], icon), ""),
        ("<span class=stars data-rating=0>★★★★★</span>", ""),
    ]);
}

#[test]
fn what_a_click_opens_is_read() {
    let table = "<table><tr><th>Size<th>Chest<tr><td>M<td>98 cm</table>";
    for (part, is_read) in [
        (format!("<button commandfor=g>Sizes</button><dialog id=g>{table}</dialog>"), true),
        (format!("<a data-bs-target=#g>Sizes</a><div class=modal id=g style=display:none>{table}</div>"), true),
        ("<div><button @click='o=!o'>Chest?</button><template x-if=o><p>98 cm</p></template></div>".into(), true),
        (format!("<dialog>{table}</dialog>"), false),
        ("<button aria-controls=g>Join</button><dialog id=g><p>Tell us whether you are over or under 98 cm tall.<input></dialog>".into(), false),
        ("<template x-if=soldOut><p>98 cm is sold out</p></template>".into(), false),
    ] {
        assert_eq!(convert(&article(&part), Format::Auto).content.contains("98 cm"), is_read, "{part}");
    }
}

#[test]
fn media_leave_their_addresses() {
    check(&[
        (
            "<video controls><source src=/a.mp4>No video.</video>",
            "[Video](https://example.com/a.mp4)",
        ),
        ("<video autoplay src=/waves.mp4></video>", ""),
        (
            "<p>The tensions are in this chart:<img src=/a.png alt=''>",
            "The tensions are in this chart:![image](https://example.com/a.png)",
        ),
        ("<p>Share:<img src=/a.png>", "Share:"),
    ]);
}

#[test]
fn a_quotation_in_a_post_is_marked() {
    check(&[
        (
            "<div class=post><div class=quote><div class=quotecontent>Any fuse will do.</div></div>No.</div>",
            "> Any fuse will do.\n\nNo.",
        ),
        ("<div class=quote>Ask us for a quote today.</div>", "Ask us for a quote today."),
    ]);
}

#[test]
fn a_gap_that_a_script_would_fill_is_noted() {
    for (part, has_gap) in [
        ("<p>A pass costs <fee-amount></fee-amount> a day.", true),
        ("<p>Price: <span x-text=price></span>", true),
        ("<div ng-app><p>Only {{ stock }} left</div>", true),
        ("<h2>Hours</h2><div>Loading…</div><h2>Map</h2>", true),
        ("<div class=price><div class=skeleton></div></div><button>Add to cart</button>", true),
        ("<p>Write {{ name }} in your template.", false),
        ("<p>Press <sl-icon></sl-icon> to start.<ad-slot></ad-slot>", false),
        ("<div class=comments><h2>Comments</h2><comment-list></comment-list></div>", false),
    ] {
        let page =
            convert(&article(&format!("{part}<p>{PROSE}<script src=a.js></script>")), Format::Auto);
        assert_eq!(
            (page.needs_scripts, page.notes.len()),
            (has_gap, usize::from(has_gap)),
            "{part}"
        );
    }
}
