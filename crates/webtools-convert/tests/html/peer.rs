//! `full` against htmd, a converter that keeps everything: no word that it shows may be lost here.

use std::collections::BTreeSet;

use fastrand::Rng;
use webtools_convert::Format;

use crate::convert;

/// Markup that hides nothing, with `_` where its content goes.
const SHAPES: &[&str] = &[
    "<p>_</p>",
    "<div>_ _</div>",
    "<p>_",
    "<b>_</b> <i>_",
    "<s>_</s><br>_",
    "<sup>_</sup> <sub>_</sub>",
    "<a href=/a>_</a>",
    "<a href=#n>_</a>",
    "<h2>_</h2>_",
    "<blockquote>_</blockquote>",
    "<ul><li>_<li>_</ul>",
    "<ol type=a reversed>_<li value=7>_</ol>",
    "<dl><dt>_<dd>_</dl>",
    "<details><summary>_</summary>_</details>",
    "<figure>_<figcaption>_</figcaption></figure>",
    "<code>_</code>",
    "<pre>_\n_</pre>",
    "<pre><del>_</del>\n<ins>_</ins></pre>",
    "<div class=code><div class=line>_</div><div class=line>_</div></div>",
    "<table><caption>_</caption><tr><th>_<th>_<tr><td rowspan=2>_<td>_<tr><td>_</table>",
    "<table><tr><td>_<tr><td>_<tr><td>_</table><table><tr><td>_<td>_<tr><td>_<td>_<tr><td>_<td>_</table>",
    "<table><tr><th>_<th>_</table><table><caption>_</caption><tr><td>_<td>_<tr><td colspan=2>_</table>",
    "<table><tr><td class=line-num>1<td><code>_</code><tr><th>_<td>_<td>_</table>",
    "<table><caption>_</caption><tr><td>_<td>(<td>_<td>)</table>",
    "<div role=table><div role=row><i role=cell>_</i><i role=cell>_</i></div>\
     <div role=row><i role=cell>_</i><i role=cell>_</i></div></div>",
    "<div role=tab>_</div><div role=tabpanel>_</div>",
    "<span class=price><span>$</span>7<sup>25</sup> _</span>",
    "<ul class=plan><li><i class=icon-check></i>_<li class=disabled>_<li><i class=icon-x>_</i></ul>",
    "<label>_</label><time>_</time>",
];

fn part(random: &mut Rng, depth: usize, words: &mut usize) -> String {
    if depth == 0 || random.u8(..4) == 0 {
        *words += 1;
        return format!(" w{words}w ");
    }
    let mut around = SHAPES[random.usize(..SHAPES.len())].split('_');
    let start = around.next().unwrap_or_default().to_owned();
    around.fold(start, |html, after| html + &part(random, depth - 1, words) + after)
}

fn words(markdown: &str) -> BTreeSet<&str> {
    let is_number = |it: &&str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit());
    markdown.split('w').filter(is_number).collect()
}

#[test]
fn full_keeps_every_word_that_htmd_does() {
    let mut random = Rng::with_seed(1);
    for round in 0..1500 {
        let html = part(&mut random, 1 + round % 3, &mut 0);
        let (ours, theirs) = (convert(&html, Format::Full).content, htmd::convert(&html).unwrap());
        let lost: Vec<_> = words(&theirs).difference(&words(&ours)).copied().collect();
        assert!(lost.is_empty(), "lost {lost:?} from {html}\n{ours}");
    }
}
