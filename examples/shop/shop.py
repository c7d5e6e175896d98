"""An application that keeps memdb in its own database, and writes an order and a memory in one transaction.

alembic upgrade head && python shop.py
"""

import os

import psycopg
import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

import memdb

engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(os.environ["MEMDB_URL"]))


class Base(DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"

    id: Mapped[int] = mapped_column(primary_key=True)
    customer: Mapped[str]
    item: Mapped[str]


def place_order(session: Session, customer: str, item: str) -> None:
    order = Order(customer=customer, item=item)
    session.add(order)
    session.flush()
    # Given a session, memdb joins its transaction, and leaves the commit to the caller.
    memdb.connect(session).scope(customer).remember(f"Ordered {item}", key=f"order/{order.id}")


def main() -> None:
    with Session(engine) as session:
        place_order(session, "anna", "green tea")
        session.commit()

        place_order(session, "anna", "a teapot")
        session.rollback()  # Neither the order nor the memory is kept.

        print("Orders:", session.scalars(sa.select(Order.item)).all())
        print("Memories:", [hit.text for hit in memdb.connect(session).scope("anna").search("What was ordered?")])


if __name__ == "__main__":
    main()
