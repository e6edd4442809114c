#include "analyser/figures/page.hpp"

#include <fmt/core.h>

namespace ordergate::figures {
namespace {

constexpr std::string_view kStyle = R"(
:root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1a1f29;--soft:#5a6474;--rule:#e1e4ea;--faint:#f0f2f5;
--c0:#2563d9;--c1:#e2620b;--c2:#0d9373;--c3:#b83fb0;--c4:#a98600;--c5:#0e9bc4;--c6:#d23650;--c7:#6b7686;
--s0:#f3d08a;--s1:#eaa765;--s2:#b9d4fa;--s3:#86b2f2;--s4:#f0a3c0;--s5:#a99bf0;--s6:#8fd3b9;--s7:#c3c9d2}
@media(prefers-color-scheme:dark){:root{--page:#0f1218;--card:#181c25;--ink:#e7eaf0;--soft:#9aa4b5;--rule:#2b3240;
--faint:#202531;--c0:#62a0ff;--c1:#ff9a4d;--c2:#3ccfa4;--c3:#e283dc;--c4:#e3c545;--c5:#5ad2f0;--c6:#ff7388;--c7:#a3adbd;
--s0:#d9b66e;--s1:#d48f4e;--s2:#9dbce8;--s3:#6a9ae0;--s4:#d983a5;--s5:#9585e0;--s6:#66b99a;--s7:#929aa8}}
*{box-sizing:border-box}
body{margin:0 auto;max-width:1240px;padding:28px 24px 48px;background:var(--page);color:var(--ink);
font:14px/1.45 Inter,system-ui,-apple-system,"Segoe UI",sans-serif}
h1{font-size:24px;margin:0;letter-spacing:-.02em}h2{font-size:18px;margin:32px 0 12px;letter-spacing:-.01em}
h3{font-size:14px;margin:0}h3,p,.legend{overflow-wrap:anywhere}
p{margin:2px 0 10px;color:var(--soft);font-size:13px}header p{font-size:14px;margin-bottom:18px}
.card{background:var(--card);border:1px solid var(--rule);border-radius:10px;padding:14px 16px;margin-bottom:14px;
min-width:0;break-inside:avoid}
.columns{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(440px,100%),1fr));column-gap:14px}
.scroll{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums}
th,td{padding:5px 9px;text-align:right;white-space:nowrap;vertical-align:top}
th{color:var(--soft);font-weight:500}td{border-top:1px solid var(--rule)}tbody tr:hover{background:var(--faint)}
.text{text-align:left}td.text:last-child{white-space:normal;min-width:14em}td[colspan]{font-weight:600}
.legend{display:flex;flex-wrap:wrap;gap:4px 18px;margin:0 0 12px;font-size:13px}
.legend i{display:inline-block;width:11px;height:11px;margin:0 6px -1px 0;border-radius:3px;background:var(--c)}
.tabs>input{position:absolute;opacity:0}.tabs>.panel{display:none}
.tabs>label{display:inline-block;margin:0 8px 14px 0;padding:6px 14px;border:1px solid var(--rule);border-radius:8px;
background:var(--card);font-weight:600;cursor:pointer}
.tabs>label small{margin-left:7px;font-size:12px;font-weight:400;opacity:.75}
.tabs>input:checked+label{background:var(--ink);border-color:var(--ink);color:var(--card)}
.tabs>input:focus-visible+label{outline:2px solid var(--c0);outline-offset:2px}
#t0:checked~.p0,#t1:checked~.p1,#t2:checked~.p2,#t3:checked~.p3,#t4:checked~.p4,#t5:checked~.p5{display:block}
@media print{.tabs>.panel{display:block}.tabs>label{display:none}}
svg{display:block;width:100%;height:auto;font-size:11.5px}svg.wide{min-width:760px}
svg text{fill:var(--soft)}svg .name{fill:var(--ink);font-size:12.5px}svg .inside{fill:#14181f;pointer-events:none}
.grid{stroke:var(--rule);fill:none}
.curve{stroke:var(--c);stroke-width:2;stroke-linejoin:round;fill:none}
.area{stroke:var(--c);stroke-width:1.5;stroke-linejoin:round;fill:var(--c);fill-opacity:.14}
.cloud{stroke:var(--c);stroke-width:1;fill:none;opacity:.62}
.dot{fill:var(--c);stroke:var(--card);stroke-width:1.2}.dot:hover{stroke:var(--ink)}
.part{fill:var(--c);stroke:var(--card)}.part:hover{stroke:var(--ink)}
.c0{--c:var(--c0)}.c1{--c:var(--c1)}.c2{--c:var(--c2)}.c3{--c:var(--c3)}
.c4{--c:var(--c4)}.c5{--c:var(--c5)}.c6{--c:var(--c6)}.c7{--c:var(--c7)}
.s0{--c:var(--s0)}.s1{--c:var(--s1)}.s2{--c:var(--s2)}.s3{--c:var(--s3)}
.s4{--c:var(--s4)}.s5{--c:var(--s5)}.s6{--c:var(--s6)}.s7{--c:var(--s7)}
)";

std::string paragraph(std::string_view text) { return text.empty() ? "" : fmt::format("<p>{}</p>", html_text(text)); }

std::string html_row(const Table& table, const Cells& cells, std::string_view tag) {
  if (cells.size() == 1) {
    return fmt::format("<tr><td class=text colspan={}>{}</td></tr>\n", table.headings.size(), html_text(cells[0]));
  }
  std::string html = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, table.is_text[i] ? " class=text" : "",
                        html_text(table.is_text[i] ? cells[i] : typeset(cells[i])));
  }
  return html + "</tr>\n";
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{:d};", c) : std::string(1, c);
  }
  return html;
}

std::string typeset(std::string text) {
  for (std::size_t at = 0; (at = text.find(" us", at + 1)) != std::string::npos;) {
    if (text[at - 1] >= '0' && text[at - 1] <= '9')
      text = fmt::format("{} \u00b5{}", text.substr(0, at), text.substr(at + 2));
  }
  return text;
}

std::string page(std::string_view title, std::string_view subtitle, std::string_view html) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<title>{0}</title><style>{1}</style></head>\n<body><header><h1>{0}</h1>{2}</header>\n<main>{3}</main></body></"
      "html>\n",
      html_text(title), kStyle, paragraph(subtitle), html);
}

std::string section(std::string_view heading, std::string_view html) {
  return fmt::format("<section><h2>{}</h2>\n{}</section>\n", html_text(heading), html);
}

std::string card(std::string_view heading, std::string_view remark, std::string_view html) {
  return fmt::format("<div class=card><h3>{}</h3>{}<div class=scroll>{}</div></div>\n", html_text(heading),
                     paragraph(remark), html);
}

std::string columns(std::string_view html) { return fmt::format("<div class=columns>{}</div>\n", html); }

std::string html_table(const Table& table) {
  std::string html = fmt::format("<table><thead>{}</thead><tbody>", html_row(table, table.headings, "th"));
  for (const Cells& cells : table.rows) html += html_row(table, cells, "td");
  return html + "</tbody></table>\n";
}

std::string legend(const Cells& names, std::string_view palette) {
  std::string html = "<div class=legend>";
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) html += fmt::format("<span class={}{}><i></i>{}</span>", palette, i, html_text(names[i]));
  }
  return html + "</div>\n";
}

std::string tabs(std::span<const Tab> list) {
  std::string labels;
  std::string panels;
  for (std::size_t i = 0; i < list.size(); ++i) {
    labels += fmt::format("<input type=radio name=tab id=t{0}{1}><label for=t{0}>{2}<small>{3}</small></label>", i,
                          i == 0 ? " checked" : "", html_text(list[i].label), html_text(list[i].hint));
    panels += fmt::format("<div class='panel p{}'>{}</div>\n", i, list[i].html);
  }
  return fmt::format("<div class=tabs>{}\n{}</div>\n", labels, panels);
}

}  // namespace ordergate::figures
