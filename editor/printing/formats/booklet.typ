// Sets a booklet. Its words come as JSON, so nothing that a pack says is ever read as markup.
#let book = json("book.json")
#let ink = rgb("#2b2118")
#let faint = rgb("#75664f")
#let accent = rgb("#1f4658")
#let gold = rgb("#d9a52e")
#let sand = rgb("#ecdfc0")

#set document(title: book.title, date: none)
#set text(font: "Source Sans 3", size: 9.5pt, fill: ink, lang: book.language)
#set smartquote(enabled: false)
#set par(leading: 0.5em)
#set columns(gutter: 9mm)
#set page(
  width: book.paper.at(0) * 1mm,
  height: book.paper.at(1) * 1mm,
  margin: (x: 13mm, top: 12mm, bottom: 15mm),
  columns: 3,
  footer: context text(8pt, faint)[#book.title #h(1fr) #(book.first_page + here().page() - 1)],
)

#let words(spans) = for (content, style) in spans {
  if style == "strong" { strong(content) } else if style == "em" { emph(content) } else { content }
}

#let marked(item, body) = block(
  width: 100%,
  above: 3.2mm,
  below: 3.2mm,
  outset: (left: 2.2mm, y: 1.6mm),
  stroke: if item.new { (left: 0.9mm + gold) },
  breakable: item.at("long", default: false),
  sticky: item.at("sticky", default: false),
  body,
)

#let paragraph(item) = marked(item, if item.picture != "" {
  let picture = image(item.picture, width: item.width * 1mm)
  grid(columns: (auto, 1fr), gutter: 2mm, align: (top, horizon), picture, words(item.spans))
} else if item.marker != "" {
  grid(columns: (6mm, 1fr), gutter: 2mm, align(right, item.marker), words(item.spans))
} else { words(item.spans) })

#let figures(item) = marked(item, table(
  columns: (1fr, ..item.head.slice(1).map(_ => auto)),
  align: (x, _) => if x == 0 { left } else { right },
  inset: (x: 1.3mm, y: 1.1mm),
  stroke: (_, _) => (bottom: 0.2mm + sand),
  table.header(..item.head.map(strong)),
  ..item.rows.flatten(),
))

#if book.cover {
  place(top, float: true, scope: "parent", clearance: 6mm, block(
    width: 100%,
    inset: (x: 6mm, y: 6mm),
    fill: if not book.low_ink { accent },
    stroke: (bottom: 0.9mm + gold),
    {
      set text(fill: if book.low_ink { accent } else { white })
      grid(
        columns: (1fr, auto),
        gutter: 6mm,
        align: bottom,
        text(26pt, weight: "bold", book.title),
        align(right, text(11pt, book.subtitle)),
      )
    },
  ))
}

#for chapter in book.chapters {
  if chapter.title != "" {
    block(
      width: 100%,
      above: 5.5mm,
      below: 2.8mm,
      sticky: true,
      inset: (bottom: 1.4mm),
      stroke: (bottom: 0.3mm + accent),
      text(13pt, accent, weight: "bold", chapter.title),
    )
  }
  for (at, item) in chapter.blocks.enumerate() {
    // A wonder's stages stay in one column. A longer list could not.
    let next = chapter.blocks.at(at + 1, default: (:))
    item.sticky = next.at("marker", default: "") in ("1.", "2.", "3.", "4.")
    if "spans" in item { paragraph(item) } else if "rows" in item { figures(item) } else {
      block(above: 3.6mm, below: 2.2mm, sticky: true, text(10.8pt, accent, strong(item.text)))
    }
  }
}
