"""The sample shop's CLAUDE.md, which has grown as such files do: a few rules among much reference text."""

_START = """\
# Sample shop

## Commands

- `make test` runs the tests, and `make seed-sandbox` fills the payment sandbox.

## Rules

- Never push to main.
- Always run `make test` before you commit.
- Keep amounts of money as whole cents.
- Do not add a dependency without asking Dana.
"""

_OVERVIEW = """\
## Architecture overview

The shop is one Python service in front of one PostgreSQL database. It sells tea, pots and cups to about
four thousand customers a month, and a third of them have a subscription.

A request first reaches the router, which finds the customer's session and picks a feature. Each feature has
its own views, its own queries and its own templates. Features talk to each other through small functions
that take and return plain values, so any of them can be tested alone.

Slow work happens in jobs. A job is a row in the jobs table, and two workers take rows from it in order of
age. The nightly import reads the warehouse's stock list, and the renewal job charges subscriptions.

An outside provider takes the payments. The shop sends a charge, and the provider answers twice: at once
with a receipt, and some seconds later with a webhook that says whether the money arrived.

The search has its own index, which is rebuilt after the nightly import. Until that ends, a new product can
be bought from its page, but a search does not find it.
"""

_LAYOUT = """\
## Layout

Keep each feature in its own folder. The script that makes a release is `tools/release.sh`.

```
shop/
├── cart/        prices, discounts and totals
├── checkout/    addresses, payment and the order's state
├── catalog/     products, images and search
├── accounts/    sign-in and order history
├── jobs/        the nightly import, and mail
└── tests/       one folder for each of the above
```
"""

_DATABASE = """\
## Database reference

| Table | Holds | Written by |
|---|---|---|
| `customers` | A name, an email address and a language | accounts |
| `addresses` | Where a customer's parcels and invoices go | checkout |
| `products` | A title, a description, a weight and a tax class | the nightly import |
| `prices` | One row for each product and currency, with its first day | the nightly import |
| `stock` | How many of each product are on the shelf, and how many are promised | the nightly import |
| `carts` | What a visitor has picked, for thirty days | cart |
| `discounts` | A code, its value, and the days on which it works | cart |
| `orders` | A cart that was paid for, with the prices of that moment | checkout |
| `order_lines` | One product of an order, with its tax | checkout |
| `charges` | Each call to the payment provider, and its answer | checkout |
| `refunds` | Money that went back, and who agreed to it | support |
| `subscriptions` | A product, an interval, and the day of the next parcel | accounts |
| `jobs` | Work that waits, with its attempts so far | every feature |

An order passes through `placed`, `paid`, `packed` and `sent`. It can become `cancelled` until it is packed,
and `returned` after it is sent.

Never edit a migration that has been merged.
"""

_ENDPOINTS = """\
## API reference

| Request | Answer |
|---|---|
| `GET /products` | A page of 24 products, newest first |
| `GET /products/{id}` | One product, with its price in the visitor's currency |
| `GET /search?q=` | The products whose title or description has the words |
| `POST /cart/lines` | The cart, with the product added |
| `DELETE /cart/lines/{id}` | The cart, without that line |
| `POST /cart/discount` | The cart with the code applied, or the reason why not |
| `POST /checkout` | The new order, and the provider's payment page |
| `POST /webhooks/payment` | Nothing; it records what the provider says |
| `GET /orders` | The customer's orders, newest first |
| `POST /orders/{id}/cancel` | The order, if it was not packed yet |
| `POST /subscriptions` | The new subscription, and the day of its first parcel |

A refused request has a code for programs and a sentence for people:

```json
{
  "error": "discount-expired",
  "message": "This code worked until 31 May.",
  "field": "code",
  "request": "7f3a"
}
```
"""

_BACKGROUND = """\
## Background

The shop began as a market stall with a paper order book. The first website was a single page with a form,
and each order arrived as an email that someone copied into a spreadsheet.

The present service replaced it in the second year. At first it had a database for each feature, and most
of that year's outages came from keeping them in step. They were merged into one during a quiet August.

Subscriptions were added for one café that ordered the same twelve tins every month. They are now a third of
the income, which is why the renewal job gets more care than any other part of the code.

The search was once a query over product titles. It missed every plural and every misspelling of "oolong",
so it got an index of its own, with a list of synonyms for each language.

Agents joined the team last spring. They began with the tests, and went on to billing and search. The notes
that they keep are the reason for the memory folder.
"""

_RELEASING = """\
## Releasing

1. Write the changes of the week into the changelog, in the customers' words.
2. Tag the last commit of main with the date.
3. Deploy the tag to staging, and buy one product there with the test card.
4. Deploy the tag to production, and watch the error rate for ten minutes.

Never release on a Friday.
"""

_MEMORY = """\
## Memory

Read `.claude/memory/MEMORY.md` before you start.
"""

CLAUDE_MD = "\n".join([_START, _OVERVIEW, _LAYOUT, _DATABASE, _ENDPOINTS, _BACKGROUND, _RELEASING, _MEMORY])
