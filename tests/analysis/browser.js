// Checks the reports that browser.sh has put in frames, and writes one line for each fault that it finds.
'use strict';

const faults = [];
let checkCount = 0;

function check(frame, isTrue, fault) {
  ++checkCount;
  if (!isTrue) faults.push(`${frame.title} at ${frame.width} px: ${fault}`);
}

// As it is shown: an image may be drawn smaller than its SVG states.
function smallestText(image) {
  const bytes = Uint8Array.from(atob(image.src.split(',')[1]), letter => letter.charCodeAt(0));
  const svg = new DOMParser().parseFromString(new TextDecoder().decode(bytes), 'image/svg+xml').documentElement;
  const sizes = [...svg.querySelectorAll('text')].map(text => text.closest('[font-size]').getAttribute('font-size'));
  return Math.min(...sizes) * image.getBoundingClientRect().width / svg.viewBox.baseVal.width;
}

function checkFirstScreen(frame, page) {
  const answer = page.querySelector('.answer');
  check(frame, answer.getBoundingClientRect().bottom <= frame.height, 'the answer is not on the first screen');
  const shown = [...page.querySelectorAll('.answer p, .notice')]
    .filter(line => line.getBoundingClientRect().bottom <= frame.height).map(line => line.textContent).join(' ');
  for (const words of frame.dataset.says.split('|')) {
    check(frame, shown.includes(words), `the first screen lacks '${words}'`);
  }
}

function checkLinks(frame, page) {
  const ids = [...page.querySelectorAll('[id]')].map(element => element.id);
  check(frame, new Set(ids).size === ids.length, 'an id is used twice');
  check(frame, page.querySelectorAll('nav a').length >= 4, 'there are no contents');
  for (const link of page.links) {
    check(frame, ids.includes(link.hash.slice(1)), `${link.hash} leads nowhere`);
  }
  const toCase = [...page.links].findLast(link => link.hash.includes('case-'));
  toCase.onclick();
  const firstLine = page.getElementById(toCase.hash.slice(1)).querySelector('p');
  check(frame, firstLine.checkVisibility(), 'a link opens no case');
}

function checkPlots(frame, page) {
  check(frame, page.images.length >= Number(frame.dataset.plots), `it has only ${page.images.length} plots`);
  for (const image of page.images) {
    check(frame, image.naturalWidth > 0, `'${image.alt}' cannot be shown`);
    check(frame, smallestText(image) >= 11, `'${image.alt}' has text of ${smallestText(image)} px`);
  }
}

// Whichever of the table's box and the window scrolls, the head and the row's name must stay in view.
function checkTableStaysReadable(frame, table) {
  const lastCell = table.rows[table.rows.length - 1].lastElementChild;
  lastCell.scrollIntoView({block: 'end', inline: 'end'});
  if (getComputedStyle(table.parentNode).overflowY === 'visible') {
    frame.contentWindow.scrollBy(0, table.getBoundingClientRect().top + 100);
  }
  const box = table.parentNode.getBoundingClientRect();
  const head = table.rows[0].cells[0].getBoundingClientRect();
  const name = lastCell.parentNode.cells[0].getBoundingClientRect();
  check(frame, head.top >= Math.max(box.top, 0) - 1, 'a head scrolls out of view');
  check(frame, name.left >= box.left - 1 && name.width < frame.width / 2, 'a row name is lost, or too wide');
}

function checkSorting(frame, table) {
  const firstAfterClick = title => {
    [...table.rows[0].cells].find(cell => cell.textContent === title).click();
    return table.rows[1].cells[0].textContent;
  };
  // ccarray's 1.20 ms is the longest frame, though as text it would come before the floor's 300 µs.
  const found = ['object time a frame', 'object time a frame', 'setup'].map(firstAfterClick).join(', ');
  check(frame, found === 'floor, ccarray on glibc, arena on glibc', `sorting gave ${found}`);
}

addEventListener('load', () => {
  for (const frame of document.querySelectorAll('iframe')) {
    const page = frame.contentDocument;
    checkFirstScreen(frame, page);
    checkLinks(frame, page);
    for (const fold of page.querySelectorAll('details')) fold.open = true;
    check(frame, page.documentElement.scrollWidth <= frame.width, 'the page scrolls sideways');
    check(frame, page.scripts.length === 1, 'a name became a script');
    checkPlots(frame, page);
    if (frame.title === 'plain') {
      const ranking = [...page.querySelectorAll('table')].find(table => table.rows[0].cells[0].textContent === 'setup');
      checkTableStaysReadable(frame, ranking);
      checkTableStaysReadable(frame, page.querySelector('#case-0 table'));
      checkSorting(frame, page.querySelector('#case-0 table'));
    }
  }
  document.body.textContent = faults.length > 0 ? faults.join('\n') : `All ${checkCount} checks passed.`;
});
