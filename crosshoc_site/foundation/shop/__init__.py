"""Who the shop is: the name, logo, colour and address on its pages, mail and invoices."""
