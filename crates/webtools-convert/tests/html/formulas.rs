//! Formulas that are held in attributes and addresses, or only drawn.

use crate::check;

#[test]
fn tex_is_found_wherever_it_is_held() {
    check(&[
        (r"a <span data-formula='\frac{n}{N}'><svg></svg></span>.", r"a $\frac{n}{N}$."),
        ("<div data-math='x &lt; 1'>x1</div>", "$$x < 1$$"),
        (r"<img class=math alt='\pi r^2' src=/1.png>", r"$\pi r^2$"),
        (r"<img alt='$a+b$' src=/1.png>", "$a+b$"),
        ("<img src='/latex.php?latex=a%2Bb+c&amp;bg=fff'>", "$a+b c$"),
        (r"<img src='https://latex.example/svg.image?a+b&space;\pi'>", r"$a+b \pi$"),
        ("<img src='/chart?cht=tx&chl=x%5E2'>", "$x^2$"),
        ("<p data-math=true>a <span data-formula='=A1+1'>7</span>", "a 7"),
        (
            "<img alt=Cloth src='/textiles.png?w=9'>",
            "![Cloth](https://example.com/textiles.png?w=9)",
        ),
    ]);
}

#[test]
fn mathml_keeps_its_structure() {
    for (mathml, tex) in [
        (
            "<mo>(</mo><mfrac linethickness=0px><mi>n</mi><mi>k</mi></mfrac><mo>)</mo>",
            r"\binom{n}{k}",
        ),
        ("<mfenced><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac></mfenced>", r"\binom{n}{k}"),
        ("<mfenced open=| close=|><mi>z</mi></mfenced>", "|z|"),
        (
            "<mfenced open={ close=} separators=';'><mn>1</mn><mn>2</mn><mn>3</mn></mfenced>",
            r"\{1;2;3\}",
        ),
        (
            "<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>",
            "{}_{6}^{14}C",
        ),
        (
            "<mmultiscripts><mi>R</mi><mi>i</mi><none/><none/><mi>j</mi></mmultiscripts>",
            "R_{i}{}^{j}",
        ),
        (
            "<mover><mi>z</mi><mo>¯</mo></mover><mover><mi>x</mi><mo>^</mo></mover>",
            r"\overline{z}\hat{x}",
        ),
        ("<mn>0.</mn><menclose notation=top><mn>3</mn></menclose>", r"0.\overline{3}"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot>", r"\sqrt[3]{x}"),
        ("<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>", "{a+b}^{2}"),
        ("<mi>sin</mi><mo>&ApplyFunction;</mo><mi>x</mi>", "sin x"),
        ("<mn>1</mn><mn>2</mn>", "1 2"),
    ] {
        check(&[(&format!("<math>{mathml}</math>"), &format!("${tex}$"))]);
    }
    check(&[("<mml:math><mml:msqrt><mml:mi>x</mml:mi></mml:msqrt></mml:math>", r"$\sqrt{x}$")]);
}

#[test]
fn what_katex_draws_is_read_back() {
    let list = |class: &str, rows: &[&str]| {
        let rows: String = rows.iter().map(|row| format!("<span>{row}</span>")).collect();
        format!(
            "<span class='vlist-t {class}'><span class=vlist-r><span class=vlist>{rows}</span></span></span>"
        )
    };
    let formula =
        |inside: String| format!("<span class=katex><span class=katex-html>{inside}</span></span>");
    let part = |class: &str, list: String| format!("<span class={class}>{list}</span>");
    check(&[
        (
            &formula(part("mfrac", list("", &["40", "<span class=frac-line></span>", "17"]))),
            r"$\frac{17}{40}$",
        ),
        (&formula(format!("x{}", part("msupsub", list("vlist-t2", &["i", "2"])))), "$x_{i}^{2}$"),
        (&formula(format!("x{}", part("msupsub", list("vlist-t2", &["i"])))), "$x_{i}$"),
        (&formula(format!("10{}", part("msupsub", list("", &["3"])))), "$10^{3}$"),
        (&formula(part("sqrt", list("", &["2", "<svg></svg>"]))), r"$\sqrt{2}$"),
        (&formula("a<span>\u{e020}</span>=b".into()), r"$a\not =b$"),
    ]);
}

#[test]
fn what_mathjax_draws_is_read_back() {
    let drawn =
        |name: &str, code: &str| format!("<g data-mml-node={name}><use data-c={code} /></g>");
    let (x, one, two) = (drawn("mi", "1D465"), drawn("mn", "31"), drawn("mn", "32"));
    let boxed = |name: &str, code: &str| {
        format!("<mjx-{name}><mjx-c class=mjx-c{code}></mjx-c></mjx-{name}>")
    };
    check(&[
        (&format!("<svg><g data-mml-node=msubsup>{x}{two}{one}</g></svg>"), "$x_{1}^{2}$"),
        (&format!("<svg><g data-mml-node=mfrac>{one}{two}<rect/></g></svg>"), r"$\frac{1}{2}$"),
        (
            &format!(
                "<mjx-container><mjx-math><mjx-msubsup>{}<mjx-script>{}<mjx-spacer></mjx-spacer>{}",
                boxed("mi", "1D465"),
                boxed("mn", "32"),
                boxed("mn", "31")
            ),
            "$x_{1}^{2}$",
        ),
    ]);
}
