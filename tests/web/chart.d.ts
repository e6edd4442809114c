// index.html loads Chart.js as a classic script, which makes this global.
declare const Chart: typeof import("chart.js").Chart;
