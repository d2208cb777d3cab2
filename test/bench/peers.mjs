import { createCanvas } from '@napi-rs/canvas';
import { NotInstalled } from './measure.mjs';

// Each draws the same heatmap with values, ticks and headings, and encodes it as its users would.

export async function loadPeer(name) {
  try {
    return await import(name);
  } catch {
    throw new NotInstalled('run npm ci in test/bench');
  }
}

const listCells = (counts) => counts.flatMap((row, y) => row.map((count, x) => ({ x, y, count })));

export async function createVegaLiteRenderer(labels, width, height) {
  const [vega, { compile }] = await Promise.all([loadPeer('vega'), loadPeer('vega-lite')]);
  return async (counts) => {
    const { spec } = compile({
      title: 'Confusion matrix',
      width,
      height,
      autosize: { type: 'fit', contains: 'padding' },
      data: { values: listCells(counts).map(({ x, y, count }) => ({ x: labels[x], y: labels[y], count })) },
      encoding: {
        x: { field: 'x', title: 'Predicted label', sort: null, axis: { labelAngle: -45 } },
        y: { field: 'y', title: 'True label', sort: null },
      },
      layer: [
        { mark: 'rect', encoding: { color: { field: 'count', type: 'quantitative', scale: { scheme: 'greens' } } } },
        { mark: 'text', encoding: { text: { field: 'count' } } },
      ],
    });
    const canvas = createCanvas(width, height);
    const view = new vega.View(vega.parse(spec), { renderer: 'none' });
    await view.toCanvas(1, { externalContext: canvas.getContext('2d') });
    view.finalize();
    return canvas.toBuffer('image/png');
  };
}

export async function createChartJsRenderer(labels, width, height) {
  const [{ Chart }, matrix] = await Promise.all([loadPeer('chart.js/auto'), loadPeer('chartjs-chart-matrix')]);
  Chart.register(matrix.MatrixController, matrix.MatrixElement);
  const values = {
    id: 'values',
    afterDatasetsDraw(chart) {
      const { ctx, data } = chart;
      Object.assign(ctx, { textAlign: 'center', textBaseline: 'middle', fillStyle: 'black' });
      for (const [i, cell] of chart.getDatasetMeta(0).data.entries()) {
        ctx.fillText(String(data.datasets[0].data[i].count), cell.x + cell.width / 2, cell.y + cell.height / 2);
      }
    },
  };
  const defineAxis = (text) => ({ type: 'category', labels, offset: true, title: { display: true, text } });
  return (counts) => {
    const canvas = createCanvas(width, height);
    const dataset = {
      data: listCells(counts).map(({ x, y, count }) => ({ x: labels[x], y: labels[y], count })),
      backgroundColor: ({ raw }) => `rgba(0, 109, 44, ${(raw?.count ?? 0) / 900})`,
      width: ({ chart }) => (chart.chartArea?.width ?? 0) / labels.length,
      height: ({ chart }) => (chart.chartArea?.height ?? 0) / labels.length,
    };
    const chart = new Chart(canvas, {
      type: 'matrix',
      data: { datasets: [dataset] },
      plugins: [values],
      options: {
        responsive: false,
        animation: false,
        plugins: { legend: false, title: { display: true, text: 'Confusion matrix' } },
        scales: { x: defineAxis('Predicted label'), y: defineAxis('True label') },
      },
    });
    const png = canvas.toBuffer('image/png');
    chart.destroy();
    return png;
  };
}

export async function createEChartsRenderer(labels, width, height) {
  const echarts = await loadPeer('echarts');
  // With a running clock it stops painting after 15 ms, and the file would lack the rest of the cells.
  echarts.setPlatformAPI({ createCanvas: () => createCanvas(1, 1), getTime: () => 0 });
  const defineAxis = (name, rotate) => ({ type: 'category', data: labels, name, axisLabel: { rotate, interval: 0 } });
  return (counts) => {
    const canvas = createCanvas(width, height);
    const chart = echarts.init(canvas);
    const data = listCells(counts).map(({ x, y, count }) => [x, y, count]);
    chart.setOption({
      animation: false,
      backgroundColor: 'white',

      title: { text: 'Confusion matrix' },
      xAxis: defineAxis('Predicted label', 45),
      yAxis: { ...defineAxis('True label', 0), inverse: true },
      visualMap: { min: 0, max: 900, right: 0, inRange: { color: ['#f7fcf5', '#00441b'] } },
      series: [{ type: 'heatmap', data, label: { show: true }, progressive: 0 }],
    });
    const png = canvas.toBuffer('image/png');
    chart.dispose();
    return png;
  };
}
