"""A server on FastMCP, on stdio, whose tools return what such tools commonly do."""

from fastmcp import FastMCP
from pydantic import BaseModel

server = FastMCP("shop")


class Order(BaseModel):
    id: int
    customer: str
    total: float


def order_of(number: int) -> Order:
    return Order(id=number, customer=f"Customer {number % 17}", total=number * 1.25)


@server.tool
def list_orders(count: int) -> list[Order]:
    return [order_of(number) for number in range(count)]


@server.tool
def get_order(id: int) -> Order:
    return order_of(id)


@server.tool
def count_orders() -> int:
    return 4711


@server.tool
def terms() -> str:
    return "\n".join(f"{number}. Orders of kind {number} ship within {number} days." for number in range(1, 60))


server.run(show_banner=False, log_level="ERROR")
